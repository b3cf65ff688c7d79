# PostgreSQL, from Debian.
. "$(dirname "$0")/common.sh"
port=$1

debian postgresql
bin=$(find /usr/lib/postgresql -name initdb -printf '%h\n' | sort -V | tail -1)
echo tester-pw >password

# It refuses to run as root. setpriv keeps the process id.
as=()
if [ "$(id -u)" = 0 ]; then
  chown -R postgres .
  as=(setpriv --reuid=postgres --regid=postgres --init-groups)
fi
[ -d data ] ||
  "${as[@]}" "$bin/initdb" -D data -U tester --pwfile=password -A scram-sha-256 -E UTF8 --locale=C --no-sync >init.log
serve "$port" "${as[@]}" "$bin/postgres" -D data -p "$port" \
  -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off
"$bin/pg_isready" -q -h 127.0.0.1 -p "$port" || sleep 2
echo "jdbc:postgresql://127.0.0.1:$port/postgres"
