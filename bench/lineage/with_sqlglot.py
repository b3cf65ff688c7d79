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
    schema = MappingSchema(tables, dialect="spark")
    selects = 0
    for file in files:
        with open(file) as text:
            statements = sqlglot.parse(text.read(), read="spark")
        for statement in filter(None, statements):
            if isinstance(statement, exp.Insert):
                target, query = statement.this.name, statement.expression
                if statement.args.get("with_"):
                    query.set("with_", statement.args["with_"])
            else:
                selects += 1
                target, query = f"select_{selects}", statement
            known = {}
            # All columns in one call, without copying or trimming: the fastest way that sqlglot offers.
            columns = lineage(None, query, schema=schema, dialect="spark", copy=False, trim_selects=False)
            for column, node in columns.items():
                for source in sorted(leaves(node, known)):
                    print(f"{target}.{column} <- {source}")


main(*sys.argv[1:])
