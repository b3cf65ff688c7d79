# MariaDB, from Debian.
. "$(dirname "$0")/common.sh"
port=$1

debian mariadb-server
options=(--no-defaults --user="$(id -un)" --datadir="$PWD/data")
[ -d data ] || mariadb-install-db "${options[@]}" --skip-test-db >init.log 2>&1
cat >init.sql <<SQL
create database if not exists dw;
create user if not exists 'tester'@'127.0.0.1' identified by 'tester-pw';
grant all on *.* to 'tester'@'127.0.0.1';
SQL
serve "$port" /usr/sbin/mariadbd "${options[@]}" --bind-address=127.0.0.1 --port="$port" --socket="$PWD/socket" \
  --skip-name-resolve --character-set-server=utf8mb4 --init-file="$PWD/init.sql"
echo "jdbc:mariadb://127.0.0.1:$port/dw"
