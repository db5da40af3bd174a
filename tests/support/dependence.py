"""Seeded programs with calls and variables, and naive solvers that copy each callee for each call."""

from random import Random
from typing import NamedTuple

import networkx as nx

from tests.support.generator_graphs import random_graph

FACTS = range(3)
DECLARATIONS = """target triple = "nvptx64-nvidia-cuda"
declare i32 @gen(i32) memory(none)
declare i32 @kill(i32) memory(none)
declare i32 @source() memory(none)
"""


class Line(NamedTuple):
    name: str
    kind: str
    text: str
    reads: tuple = ()
    subject: object = None
    """A fact, a variable, a callee, or the blocks that it names."""


def program(seed, depth=3):
    """{function: {block: lines}}. Each function may call those after it, and the first is a kernel."""
    rng, names = Random(seed), [f"f{seed}_{level}" for level in range(depth)]
    return {name: _function(rng, name, names[at + 1 :]) for at, name in enumerate(names)}


def _function(rng, name, callees):
    graph = random_graph(rng.random(), rng.randint(3, 6))
    graph = dict(graph) if isinstance(graph, dict) else dict(enumerate(graph))
    edges = {f"%{name}.b{block}": list(dict.fromkeys(f"%{name}.b{each}" for each in to)) for block, to in graph.items()}
    edges = {f"%{name}.entry": [f"%{name}.b0"], **edges}
    live = {f"%{name}.entry"} | nx.descendants(nx.DiGraph(edges), f"%{name}.entry")
    edges = {block: targets for block, targets in edges.items() if block in live}
    variables, blocks = [f"%{name}.x", f"%{name}.y"], {}
    for block, targets in edges.items():
        lines, pool = [], [f"%{name}.a", f"%{name}.b", "1", "2", "3"]
        if sources := [each for each in edges if block in edges[each]]:
            text = "phi i32 " + ", ".join(f"[ {each}.last, {each} ]" for each in sources)
            lines.append(Line(f"{block}.phi", "phi", text, tuple(f"{each}.last" for each in sources), sources))
            pool.append(lines[0].name)
            kinds = rng.choices(["gen", "kill", "load", "store", "add", "source", "call"], k=rng.randint(0, 4))
        else:
            lines += [Line(each, "alloca", "alloca i32") for each in variables]
            kinds = ["store", "first call"]
        for kind in [*kinds, "last"]:
            made, fact, variable = f"{block}.{len(lines)}", rng.choice(FACTS), rng.choice(variables)
            a, b = rng.choice(pool), rng.choice(pool)
            if kind in ("gen", "kill"):
                line = Line(made, kind, f"call i32 @{kind}(i32 {fact})", (), fact)
            elif kind == "source":
                line = Line(made, kind, "call i32 @source()")
            elif kind == "load":
                line = Line(made, kind, f"load i32, ptr {variable}", (variable,), variable)
            elif kind == "store":
                line = Line(f"{block}:{len(lines)}", kind, f"store i32 {a}, ptr {variable}", (a, variable), variable)
            elif kind.endswith("call") and callees:
                callee = rng.choice(callees) if kind == "call" else callees[0]
                line = Line(made, "call", f"call i32 @{callee}(i32 {a}, i32 {b})", (a, b), callee)
            else:
                line = Line(f"{block}.last" if kind == "last" else made, "add", f"add i32 {a}, {b}", (a, b))
            lines.append(line)
            pool += [line.name] * (kind != "store")
        chosen, end = rng.choice(pool), f"{block}:{len(lines)}"
        if targets:
            cases = " ".join(f"i32 {case}, label {target}" for case, target in enumerate(targets[1:]))
            lines.append(
                Line(end, "switch", f"switch i32 {chosen}, label {targets[0]} [ {cases} ]", (chosen,), targets)
            )
        elif name.endswith("_0"):
            lines.append(Line(end, "ret", "ret void"))
        else:
            lines.append(Line(end, "ret", f"ret i32 {chosen}", (chosen,)))
        blocks[block] = lines
    return blocks


def text_of(functions):
    parts = [DECLARATIONS]
    for name, blocks in functions.items():
        parts.append(
            f"define {'ptx_kernel void' if name.endswith('_0') else 'i32'} @{name}(i32 %{name}.a, i32 %{name}.b) {{"
        )
        for block, lines in blocks.items():
            parts += [
                f"{block[1:]}:",
                *(each.text if ":" in each.name else f"{each.name} = {each.text}" for each in lines),
            ]
        parts.append("}")
    return "\n".join(parts)


def copies(functions):
    """Each function, once for each chain of calls that leads to it."""
    pending = [((), name) for name in functions if name.endswith("_0")]
    for calls, name in pending:
        lines = (line for block in functions[name].values() for line in block)
        pending += [((*calls, line.name), line.subject) for line in lines if line.kind == "call"]
    return pending


def _returns(blocks):
    return [lines[-1] for lines in blocks.values() if lines[-1].kind == "ret"]


def control_flow(functions):
    """Nodes are (calls, name). A call is two of them, one on each side of the callee."""
    graph = nx.DiGraph()
    for calls, name in copies(functions):
        blocks = functions[name]
        for lines in blocks.values():
            for at, line in enumerate(lines):
                node = (calls, line.name)
                graph.add_node(node, line=line)
                if line.kind == "call":
                    inner, callee = (*calls, line.name), functions[line.subject]
                    graph.add_edge(node, (inner, next(iter(callee.values()))[0].name))
                    graph.add_node(node := (calls, f"{line.name} done"), line=line._replace(kind="done"))
                    graph.add_edges_from(((inner, each.name), node) for each in _returns(callee))
                following = [blocks[each][0] for each in line.subject] if line.kind == "switch" else lines[at + 1 :][:1]
                graph.add_edges_from((node, (calls, each.name)) for each in following)
    return graph


def data_flow(functions, is_forward):
    """The (instruction, fact) that hold on some path, and on every path."""
    graph = control_flow(functions)
    lines = dict(graph.nodes(data="line"))
    if is_forward:
        starts = [((), f"%{name}.x") for name in functions if name.endswith("_0")]
    else:
        graph, starts = graph.reverse(), [node for node, line in lines.items() if line.kind == "ret" and not node[0]]

    def spread(fact, setter, clearer, seeds):
        arrived = set(seeds)
        pending = [*seeds, *(node for node, line in lines.items() if (line.kind, line.subject) == (setter, fact))]
        for node in pending:
            if (lines[node].kind, lines[node].subject) != (clearer, fact):
                pending += [each for each in graph[node] if each not in arrived]
                arrived.update(graph[node])
        return {(lines[node].name, fact) for node in arrived if lines[node].kind != ("done" if is_forward else "call")}

    some = set().union(*(spread(fact, "gen", "kill", []) for fact in FACTS))
    return some, some.difference(*(spread(fact, "kill", "gen", starts) for fact in FACTS))


def _stores_before(blocks, block, at, variable):
    pending, seen = [(block, at)], set()
    for block, at in pending:
        if stores := [line for line in blocks[block][:at] if (line.kind, line.subject) == ("store", variable)]:
            yield stores[-1]
        elif block not in seen:
            seen.add(block)
            pending += [(each, None) for each in (blocks[block][0].subject or ())]


def dependences(functions, control_dependent=None):
    """From what is needed to what needs it. Nodes are (calls, name), and (calls, name, role) for what is no value."""
    graph = nx.DiGraph()
    for calls, name in copies(functions):
        blocks = functions[name]
        for block, lines in blocks.items():
            for at, line in enumerate(lines):
                graph.add_node(node := (calls, line.name))
                needed, inner = [(calls, each) for each in line.reads if each[0] == "%"], (*calls, line.name)
                if line.kind == "load":
                    needed += [(calls, each.name) for each in _stores_before(blocks, block, at, line.subject)]
                elif line.kind == "call":
                    for actual, parameter in zip(line.reads, "ab", strict=True):
                        if actual[0] == "%":
                            graph.add_edge((calls, actual), (inner, f"%{line.subject}.{parameter}"))
                    needed = [(inner, each.name) for each in _returns(functions[line.subject])]
                graph.add_edges_from((each, node) for each in needed)
                if control_dependent is not None:
                    graph.add_edges_from(_control(functions, calls, blocks, block, line, control_dependent))
    return graph


def _control(functions, calls, blocks, block, line, control_dependent):
    node, runs = (calls, line.name), (calls, block, "runs")
    yield runs, node
    yield from (((calls, blocks[branch][-1].name), runs) for each, branch in control_dependent if each == block)
    if line.kind == "phi":
        yield from (((calls, each, "runs"), node) for each in line.subject)
        yield from (((calls, blocks[each][-1].name), node) for each in line.subject if blocks[each][-1].subject[1:])
    if line.kind == "call":
        yield from (((calls, each), (*node, "operands")) for each in line.reads if each[0] == "%")
        yield runs, (*node, "happens")
        yield from (((*node, "happens"), ((*calls, line.name), each, "runs")) for each in functions[line.subject])


def reached(graph, name):
    """The names of all that `name` leads to, in any copy."""
    starts = [node for node in graph if node[1] == name]
    return {node[1] for layer in nx.bfs_layers(graph, starts) for node in layer}
