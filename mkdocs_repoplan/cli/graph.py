"""`repoplan graph`."""

from collections import Counter
from pathlib import Path

import click

from mkdocs_repoplan.cli.output import count, json_option, print_table
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.graph.export import node_link_json
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.repo.model import Inventory


@click.command("graph")
@config_option
@json_option
def command(config_file: Path | None, as_json: bool) -> None:
    """Show the central definitions and the most imported files or, with --json, the whole graph."""
    inventory = Run(own_project(config_file).in_progress()).inventory
    graph = build_graph(inventory, inventory.cache, call_sites=False)
    if as_json:
        for piece in node_link_json(graph):
            click.echo(piece, nl=False)
        click.echo(b"")
    else:
        _print_digest(graph, inventory)


def _print_digest(graph: Graph, inventory: Inventory) -> None:
    """Print the graph's size, and a table for each of its highlights."""
    from mkdocs_repoplan.graph.importance import rank_symbols
    from mkdocs_repoplan.planning.digest import own_digest

    digest = own_digest(graph, inventory, rank_symbols(graph, inventory))
    relations = Counter(edge.relation if edge.certain else "guessed" for edge in graph.edges)
    files = sum(id == symbol.path for id, symbol in graph.symbols.items())
    click.echo(f"{count(files, 'file')} with {count(len(graph.symbols) - files, 'definition')}.")
    sections: dict[str, list[tuple[str, ...]]] = {
        "Edges": [(relation, str(number)) for relation, number in relations.most_common()],
        "Central definitions": [(concept.name, concept.path) for concept in digest.concepts],
        "Most imported files": [(path,) for path in digest.files],
        "Not parsed": list(graph.unparsed.items()),
    }
    for title, rows in sections.items():
        if rows:
            click.echo(f"\n{title}:")
            print_table([("", *row) for row in rows])
