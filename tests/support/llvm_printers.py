"""What `opt-22` says of a module, as sets of rows in warplog's names. Each row starts with the function."""

import re
import shutil
import subprocess

HAS_OPT = shutil.which("opt-22") is not None
NAME = r'(?:"[^"]*"|[-\w$.]+)'


def printed(path, analysis):
    """The printer's text, by function."""
    command = ["opt-22", "-disable-output", f"-passes=print<{analysis}>", path]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    pieces = re.split(r"^[\w ]+ for function:? '?(.*?)(?:':)?$", text, flags=re.MULTILINE)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def tree_edges(sections):
    """(function, block, parent), from `domtree` or `postdomtree`."""
    rows = set()
    for function, text in sections.items():
        path = []
        for depth, block in re.findall(rf"\[(\d+)\] +(%{NAME}|<<exit node>>) ", text):
            path[int(depth) - 1 :] = [block]
            if len(path) > 1 and path[-2].startswith("%"):
                rows.add((function, block, path[-2]))
    return rows


def loop_blocks(sections):
    """(function, header, block)"""
    return {
        (function, re.search(rf"(%{NAME})<header>", line)[1], block)
        for function, text in sections.items()
        for line in re.findall(r"containing: (.*)", text)
        for block in re.findall(rf"%{NAME}", line)
    }


def regions(sections):
    """(function, entry, exit)"""

    def block(name):
        return "" if name == "<Function Return>" else "%" + name.removeprefix("%")

    return {
        (function, block(entry), block(exit_block))
        for function, text in sections.items()
        for entry, exit_block in re.findall(r"\[\d+\] (.*) => (.*)", text)
    }


def divergent_values(sections):
    """(function, value)"""
    rows = set()
    for function, text in sections.items():
        arguments = re.findall(rf"^  DIVERGENT: \S.* (%{NAME})$", text, re.MULTILINE)
        results = re.findall(rf"^  DIVERGENT:   (%{NAME}) = ", text, re.MULTILINE)
        rows.update((function, value) for value in arguments + results)
    return rows


def trip_counts(path):
    """(function, header, runs of the header), also in functions that are marked `optnone`."""
    passes = ["-passes=forceattrs,function(print<scalar-evolution>)", "-force-remove-attribute=optnone"]
    command = ["opt-22", "-disable-output", "-scalar-evolution-classify-expressions=0", *passes, path]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    pieces = re.split(r"(?m)^Determining loop execution counts for: @(.*)$", text)
    return {
        (function, header, int(taken) % 2 ** int(bits) + 1)
        for function, section in zip(pieces[1::2], pieces[2::2], strict=True)
        for header, bits, taken in re.findall(
            rf"(?m)^Loop (%{NAME}): (?:<multiple exits> )?backedge-taken count is i(\d+) (-?\d+)$",
            section.replace("is i1 true", "is i1 1").replace("is i1 false", "is i1 0"),
        )
    }
