"""Random kernels as a compiler leaves them unoptimized: helpers, pointers in variables, private arrays and barriers.

Most of their values are the same in all threads, so that a wrong claim of that has room to show.
"""

from random import Random

P = "ptr addrspace(5)"
HEAD = """target triple = "amdgcn-amd-amdhsa"
@one = addrspace(3) global [64 x i32] undef
@two = addrspace(3) global [64 x i32] undef
"""
_SHARED = [f"addrspacecast (ptr addrspace(3) @{name} to ptr)" for name in ("one", "two")]


def module(seeds):
    return HEAD + "".join(map(_functions, seeds))


def _functions(seed):
    rng, texts, helpers = Random(seed), [], []
    for number in range(rng.randint(0, 2)):
        name = f"helper{seed}.{number}"
        texts.append(
            f"define internal i32 @{name}(i32 %x, i32 %y, ptr %p, ptr %q) {_Body(rng, helpers, 'i32').write(3)}"
        )
        helpers.append(name)
    body = _Body(rng, helpers, "void").write(7)
    return "".join(texts) + f"define amdgpu_kernel void @k{seed}(i32 %x, i32 %y, ptr %p, ptr %q) {body}"


class _Body:
    def __init__(self, rng, helpers, result):
        self.rng, self.helpers, self.result = rng, helpers, result
        self.variables, self.lines, self.count = [], [], 0

    def write(self, length):
        self.numbers = [self.variable("i32", first) for first in ("%x", "%y", "1", "2")]
        self.pointers = [self.variable("ptr", first) for first in ("%p", "%q")]
        self.arrays = [self.variable("[4 x i32]", "zeroinitializer") for _ in range(2)]
        self.table = self.variable("[2 x ptr]", "poison")
        for index, pointer in enumerate(("%p", self.rng.choice(_SHARED))):
            self.lines.append(
                f"store ptr {pointer}, {P} {self.emit(f'getelementptr ptr, {P} {self.table}, i32 {index}')}"
            )
        self.statements(length, 0)
        for place in self.numbers:
            self.lines.append(f"store i32 {self.emit(f'load i32, {P} {place}')}, ptr {self.element('%q', 3)}")
        self.leave()
        return "{\n" + "\n".join([*self.variables, *self.lines]) + "\n}\n"

    def name(self):
        self.count += 1
        return f"n{self.count}"

    def emit(self, text):
        self.lines.append(f"%{(name := self.name())} = {text}")
        return f"%{name}"

    def variable(self, type_, first):
        self.variables.append(f"%{(name := self.name())} = alloca {type_}, addrspace(5)")
        self.lines.append(f"store {type_} {first}, {P} %{name}")
        return f"%{name}"

    def leave(self):
        self.lines.append("ret void" if self.result == "void" else f"ret i32 {self.number()}")

    def low(self, mask):
        return self.emit(f"and i32 {self.number(2)}, {mask}")

    def element(self, pointer, mask):
        return self.emit(f"getelementptr i32, ptr {pointer}, i32 {self.low(mask)}")

    def number(self, depth=0):
        rng = self.rng
        match rng.choices(range(8), [12, 3, 3, *([5, 2, 1, 2, 2] if depth < 2 else [0] * 5)])[0]:
            case 0:
                return self.emit(f"load i32, {P} {rng.choice(self.numbers)}")
            case 1:
                return str(rng.randint(0, 5))
            case 2:
                own = self.emit("call i32 @llvm.amdgcn.workitem.id.x()")
                return own if rng.random() < 0.7 else self.emit(f"call i32 @llvm.amdgcn.readfirstlane.i32(i32 {own})")
            case 3:
                left, right = self.number(depth + 1), self.number(depth + 1)
                return self.emit(f"{rng.choice(['add', 'xor', 'sub'])} i32 {left}, {right}")
            case 4:
                return self.emit(f"load i32, ptr {self.element(self.pointer(), 3)}")
            case 5:
                return self.packed(rng.choice([2, 8]))
            case 6 if self.helpers:
                x, y, p, q = self.number(2), self.number(2), self.pointer(), self.pointer()
                return self.emit(f"call i32 @{rng.choice(self.helpers)}(i32 {x}, i32 {y}, ptr {p}, ptr {q})")
        return self.emit(
            f"load i32, {P} {self.emit(f'getelementptr i32, {P} {rng.choice(self.arrays)}, i32 {self.low(3)}')}"
        )

    def packed(self, length):
        type_, vector = f"<{length} x i32>", "zeroinitializer"
        if length == 2 and self.rng.random() < 0.5:
            vector = self.emit(f"load {type_}, ptr {self.element(self.pointer(), 1)}, align 4")
        for index in self.rng.sample(range(2), self.rng.randint(0, 2)):
            vector = self.emit(f"insertelement {type_} {vector}, i32 {self.number(2)}, i32 {index}")
        order = ", ".join(f"i32 {self.rng.randrange(2)}" for _ in range(length))
        mixed = self.emit(f"shufflevector {type_} {vector}, {type_} poison, {type_} <{order}>")
        total = self.emit(f"add {type_} {vector}, {mixed}")
        return self.emit(f"extractelement {type_} {total}, i32 {self.rng.randrange(2)}")

    def condition(self):
        return self.emit(f"icmp eq i32 {self.low(1)}, 0")

    def pointer(self):
        rng = self.rng
        match rng.choices(range(6), [5, 2, 1, 1, 1, 1])[0]:
            case 0:
                return self.emit(f"load ptr, {P} {rng.choice(self.pointers)}")
            case 1:
                return rng.choice(_SHARED)
            case 2:
                return self.emit(f"addrspacecast {P} {rng.choice(self.arrays)} to ptr")
            case 3:
                return self.emit(f"load ptr, {P} {self.in_table()}")
            case 4:
                number = self.emit(f"ptrtoint ptr {self.pointer()} to i64")
                return self.emit(f"inttoptr i64 {self.emit(f'and i64 {number}, -4')} to ptr")
        return self.emit(f"select i1 {self.condition()}, ptr {self.pointer()}, ptr {self.pointer()}")

    def in_table(self):
        return self.emit(f"getelementptr ptr, {P} {self.table}, i32 {self.rng.choice([0, 1, self.low(1)])}")

    def statements(self, length, depth):
        for _ in range(self.rng.randint(1, length)):
            self.statement(depth)

    def statement(self, depth):
        rng = self.rng
        match rng.choices(range(8), [5, 2, 1, 4, 3, *([3, 2] if depth < 2 else [0, 0]), depth and 0.5])[0]:
            case 0:
                self.lines.append(f"store i32 {self.number()}, {P} {rng.choice(self.numbers)}")
            case 1:
                self.lines.append(f"store ptr {self.pointer()}, {P} {rng.choice(self.pointers)}")
            case 2:
                self.lines.append(f"store ptr {self.pointer()}, {P} {self.in_table()}")
            case 3:
                self.lines.append(f"store i32 {self.number()}, ptr {self.element(self.pointer(), 3)}")
            case 4:
                self.lines.append("call void @llvm.amdgcn.s.barrier()")
            case 5:
                ways, after = [self.name(), self.name()], self.name()
                self.lines.append(f"br i1 {self.condition()}, label %{ways[0]}, label %{ways[1]}")
                for way in ways:
                    self.lines.append(f"{way}:")
                    self.statements(2, depth + 1)
                    self.lines.append(f"br label %{after}")
                self.lines.append(f"{after}:")
            case 6:
                self.loop(depth)
            case _:
                away, after = self.name(), self.name()
                self.lines += [f"br i1 {self.condition()}, label %{away}, label %{after}", f"{away}:"]
                self.leave()
                self.lines.append(f"{after}:")

    def loop(self, depth):
        counter, head, body, after = self.variable("i32", 0), self.name(), self.name(), self.name()
        self.lines += [f"br label %{head}", f"{head}:"]
        trip = self.emit(f"load i32, {P} {counter}")
        more = self.emit(f"icmp ult i32 {trip}, {self.low(3)}")
        self.lines += [f"br i1 {more}, label %{body}, label %{after}", f"{body}:"]
        self.lines.append(f"store i32 {trip}, {P} {self.rng.choice(self.numbers)}")
        self.statements(3, depth + 1)
        self.lines += [f"store i32 {self.emit(f'add i32 {trip}, 1')}, {P} {counter}", f"br label %{head}", f"{after}:"]
