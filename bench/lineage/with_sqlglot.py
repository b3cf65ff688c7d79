"""Column lineage by sqlglot: `with_sqlglot.py SCHEMA FILE...` prints `target <- source` for each pair of path ends."""
import json
import sys

import sqlglot
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.schema import MappingSchema


def leaves(node, known):
    if id(node) not in known:
        found = set()
        if not node.downstream and isinstance(node.expression, exp.Table):
            found.add(node.expression.name + "." + exp.to_column(node.name).name)
        for child in node.downstream:
            found |= leaves(child, known)
        known[id(node)] = found
    return known[id(node)]


def main(schema_file, *files):
    with open(schema_file) as text:
        tables = {table: dict.fromkeys(columns, "string") for table, columns in json.load(text).items()}
    schema = MappingSchema(tables)
    for file in files:
        with open(file) as text:
            statements = sqlglot.parse(text.read())
        for insert in filter(None, statements):
            query = insert.expression
            if insert.args.get("with_"):
                query.set("with_", insert.args["with_"])
            known = {}
            # All columns in one call, without copying or trimming: the fastest way that sqlglot offers.
            columns = lineage(None, query, schema=schema, copy=False, trim_selects=False)
            for column, node in columns.items():
                for source in sorted(leaves(node, known)):
                    print(f"{insert.this.name}.{column} <- {source}")


main(*sys.argv[1:])
