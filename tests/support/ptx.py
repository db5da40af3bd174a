"""PTX for tests, and liveness worked out on its text, apart from the reader and the rules."""

import re
from collections import defaultdict

import warplog
from warplog.extract import extract
from warplog.ir import IRError, Trait, parse, read
from warplog.ir.verifier import verify

HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n"
REGISTERS = ".reg .pred %p<9>; .reg .b16 %h<9>; .reg .b32 %r<40>; .reg .b64 %rd<20>; .reg .f32 %f<20>;\n"


def kernel(body, parameters=".param .u64 a, .param .u64 b, .param .u32 n", before="", directives=""):
    return f"{HEADER}{before}\n.visible .entry k({parameters}) {directives}\n{{\n{REGISTERS}{body}\nret;\n}}\n"


def analyzed(folder, text, name="k.ptx", **options):
    (folder / name).write_text(text)
    return warplog.analyze(folder / name, **options)


def rows(run, relation, *columns):
    """As a set. An `instruction` is shown by its text."""
    table = run[relation].astype(str)
    if "instruction" in columns:
        texts = run["instruction_text"].astype(str).set_index(["function", "instruction"])["text"]
        table["instruction"] = [texts[key] for key in zip(table.function, table.instruction, strict=True)]
    return set(table[list(columns)].itertuples(index=False, name=None))


# ---- Liveness ----

_ITEM = re.compile(r"\s*(?:([{}])|([\w$]+)\s*:(?!:)|\.loc[^\n]*|([^;]*);)")
_WRITES_NOTHING = re.compile(r"bra|brx|bar(?!.*\.red)|nanosleep|tcgen05\.dealloc|stackrestore")
_NAME = re.compile(r"(?<![\w.$%])[A-Za-z_$%][\w$]*")


class _Statement:
    def __init__(self, text, scopes):
        guard, self.mnemonic, operands = re.match(r"(?:@!?(\S+)\s+)?(\S+)(.*)", text, re.DOTALL).groups()
        self.is_guarded, self.scopes = bool(guard), scopes
        self.target = operands.split()[-1] if self.mnemonic.startswith("br") else None
        first = re.match(r"\s*(\{[^}]*\}|\([^)]*\)|[^,]*)", operands)[1]
        is_call = self.mnemonic.startswith("call")
        if "[" in first or _WRITES_NOTHING.match(self.mnemonic) or (is_call and "(" not in first):
            first = ""
        rest = operands.replace(first, "", 1)
        self.writes, self.reads = self._registers(first), self._registers(f"{rest} {guard or ''}")
        adds_to_result = self.mnemonic.startswith("wgmma.mma") and re.sub(r"\{.*?\}", "", rest).split(",")[3] != " 0"
        if adds_to_result:
            self.reads |= self.writes

    def _registers(self, text):
        found = set()
        for name in _NAME.findall(text):
            for scope in reversed(self.scopes):
                if name in scope["registers"] or f"{name.rstrip('0123456789')}<" in scope["registers"]:
                    found.add((name, id(scope)))
                    break
        return found


def _statements(text, at):
    """Of the function whose body opens at `at`."""
    found, scopes = [], []
    while scopes or not found:
        item = _ITEM.match(text, at)
        (brace, label, words), at = item.groups(), item.end()
        if brace:
            scopes = [*scopes, {"registers": set(), "labels": {}}] if brace == "{" else scopes[:-1]
        elif label:
            scopes[-1]["labels"][latest := label] = [len(found)]
        elif words and words.startswith(".reg"):
            scopes[-1]["registers"] |= set(re.findall(rf"{_NAME.pattern}<?", words))
        elif words and words.startswith(".branchtargets"):
            scopes[-1]["labels"][latest] = _NAME.findall(words)
        elif words and not words.startswith("."):
            found.append(_Statement(words, scopes))
    return found


def _places(statement, label):
    listed = next(scope["labels"][label] for scope in reversed(statement.scopes) if label in scope["labels"])
    return [at for each in listed for at in ([each] if isinstance(each, int) else _places(statement, each))]


def _spread(edges, starts, stops):
    """What can be reached from `starts` without going on from any of `stops`."""
    reached, pending = set(starts), list(starts)
    while pending:
        for other in edges[pending.pop()]:
            if other not in reached and other not in stops:
                reached.add(other)
                pending.append(other)
    return reached


def naive_liveness(text, name):
    """For each statement that a branch can lead to: the registers that may hold something there and be read later."""
    text = re.sub(r"//[^\n]*", "", text)
    header = re.search(rf"\.(?:entry|func)\s*(?:\([^)]*\))?\s*{re.escape(name)}\b[^;{{]*\{{", text)
    statements = _statements(text, header.end() - 1)
    jumps = {at: _places(each, each.target) if each.target else [] for at, each in enumerate(statements)}
    ends = {at for at, each in enumerate(statements) if re.match("bra|brx|ret|exit|trap", each.mnemonic)}
    leaders = sorted({0, *(at + 1 for at in ends), *(to for each in jumps.values() for to in each)} - {len(statements)})
    after, before = defaultdict(list), defaultdict(list)
    exposed, written, replaced = defaultdict(set), defaultdict(set), defaultdict(set)
    for start, end in zip(leaders, [*leaders[1:], len(statements)], strict=True):
        falls = end - 1 not in ends or statements[end - 1].is_guarded
        for to in jumps[end - 1] + [end] * falls:
            after[start].append(to)
            before[to].append(start)
        for each in statements[start:end]:
            for register in each.reads:
                if start not in replaced[register]:
                    exposed[register].add(start)
            for register in each.writes:
                written[register].add(start)
                replaced[register] |= set() if each.is_guarded else {start}
    reachable = _spread(after, [0], ())
    live = {start: set() for start in leaders if start in reachable}
    for register, readers in exposed.items():
        filled = _spread(after, [to for each in written[register] & reachable for to in after[each]], ())
        for start in _spread(before, readers, replaced[register]) & filled & live.keys():
            live[start].add(register[0])
    return live


def liveness_differences(path, run):
    """How many blocks were compared, and those where `live_in` and the block's phis have other registers."""
    live = defaultdict(set)
    for row in run["live_in"].astype(str).itertuples():
        live[row.function, row.block].add(row.value)
    compared, differences, text = 0, [], path.read_text()
    for function in read(path).functions:
        expected, at = naive_liveness(text, function.name), 0
        others = {each.name for each in function.arguments}
        others |= {each.result.name for each in function.instructions() if each.opcode == "alloca"}
        predecessors = function.predecessors()
        for block in function.blocks:
            own = sum(Trait.IMPLIED not in each.operation.traits for each in block.instructions)
            if own and at in expected and not _is_under_guard(predecessors[block]):
                values = (live[function.name, block.name] - others) | {phi.result.name for phi in block.phis}
                found = {re.sub(r"[.~].*", "", each) for each in values}
                compared += 1
                differences += [(function.name, block.name, found ^ expected[at])] * (found != expected[at])
            at += own
    return compared, differences


def _is_under_guard(ways):
    """The guard of the block's one statement was read before it."""
    return len(ways) == 1 and ways[0].terminator.operands and not ways[0].terminator.operation.mnemonic


# ---- Damage ----

_TOKEN = re.compile(r"[\w%$]+|\.\w+|\S")
_ODD = "_ - ! | [ ] { } ( ) , ; : @ 0 -1 4294967296 0f7FC00000 1e999 .v4 .pred .b8 .b128 .f16x2 .param %tid \0".split(
    " "
)


def mutated(text, rng):
    """Single bytes rarely get past the parser, so this changes tokens and lines."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        tokens, lines = list(_TOKEN.finditer(text)), text.split("\n")
        if not tokens:
            break
        old, choice = rng.choice(tokens), rng.randrange(5)
        alike = [each[0] for each in tokens if each[0][0] == old[0][0] or old[0][0].isalnum() == each[0][0].isalnum()]
        if choice == 0:
            lines.insert(rng.randrange(len(lines)), lines.pop(rng.randrange(len(lines))))
            text = "\n".join(lines)
        else:
            new = ("", rng.choice(_ODD), rng.choice(alike), old[0] + rng.choice(tokens)[0])[choice - 1]
            text = text[: old.start()] + new + text[old.end() :]
    return text


def try_to_read(data):
    """Whether it is read, into a sound model with facts. A refusal must have a line."""
    try:
        module = parse(data, "fuzz.ptx")
    except IRError as error:
        assert re.match(r"fuzz\.ptx:\d+: ", str(error)) or not data.strip()
        return False
    verify(module)
    dict(extract(module).tables)
    return True
