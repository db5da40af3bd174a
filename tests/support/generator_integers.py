"""Random kernels that reckon with thread ids, in variables, as unoptimized code does. Numbers favour edge cases."""

from itertools import count
from random import Random

_HEAD = """target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
declare i32 @llvm.amdgcn.workgroup.id.x()
attributes #0 = { "target-cpu"="gfx90a" "amdgpu-flat-work-group-size"="1,256" }
"""
_IDS = ["workitem.id.x"] * 4 + ["workitem.id.y", "workgroup.id.x"]
_SMALL = [0, 1, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 63, 64, 100, 128, 255, 256, -1, -2, -4, -64]
_LARGE = [
    2**31 - 1,
    2**31 - 40,
    -(2**31),
    -(2**31) + 9,
    2**30,
    2**26,
    65535,
    2**32 - 1,
    2**32,
    2**62,
    2**63 - 1,
    -(2**63),
]
_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
_CALLED = ["smin", "smax", "umin", "umax"]
_VARIABLES = {"%a": 32, "%b": 32, "%c": 32, "%field": 32, "%wide": 64, "%narrow": 8}


def module(seed, kernels):
    declared = [f"declare i{n} @llvm.{name}.i{n}(i{n}, i{n})" for name in _CALLED for n in (8, 16, 32, 64)]
    return "\n".join([_HEAD, *declared, *(_Kernel(Random(seed * 1000 + n), f"k{n}").text() for n in range(kernels))])


class _Kernel:
    def __init__(self, rng, name):
        self._rng, self._name, self._numbers = rng, name, count()
        self._lines, self._block, self._leaves, self._variables = [], "entry", [], {}

    def text(self):
        self._leaves = ["%p", "%q"]
        self._line(f"ret i32 {self._integer(32, 2)}")
        formula = self._function(f"internal i32 @{self._name}.formula(i32 %p, i32 %q)")

        self._variables = {"%p": 32}
        self._leaves = ["%q"]
        self._statements(1, 2)
        self._line(f"ret i32 {self._integer(32, 1)}")
        helper = self._function(
            f"internal i32 @{self._name}.helper(ptr addrspace(1) %out, ptr addrspace(5) %p, i32 %q)"
        )

        self._leaves, self._variables = ["%n"], {}
        self._line("%pair = alloca <2 x i32>, addrspace(5)")
        self._line("%field = getelementptr i8, ptr addrspace(5) %pair, i32 4")
        for name, bits in _VARIABLES.items():
            if name != "%field":
                self._line(f"{name} = alloca i{bits}, addrspace(5)")
            self._line(f"store i{bits} {self._integer(bits, 1)}, ptr addrspace(5) {name}")
            self._variables[name] = bits
        self._statements(2, 7)
        self._line("ret void")
        return formula + helper + self._function(f"amdgpu_kernel void @{self._name}(ptr addrspace(1) %out, i32 %n)")

    def _function(self, header):
        lines, self._lines, self._block = self._lines, [], "entry"
        lines.sort(key=lambda line: " alloca " not in line)
        return "\n".join([f"define {header} #0 {{", "entry:", *lines, "}\n"])

    def _line(self, text):
        self._lines.append(f"  {text}")

    def _value(self, text):
        self._line(f"{(name := f'%v{next(self._numbers)}')} = {text}")
        return name

    def _labels(self, amount):
        return [f"b{next(self._numbers)}" for _ in range(amount)]

    def _start(self, label):
        self._lines.append(f"{label}:")
        self._block = label

    def _constant(self, bits):
        number = self._rng.choice(_SMALL if self._rng.random() < 0.9 else _LARGE)
        return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)

    def _resized(self, value, old, new):
        cast = "trunc" if new < old else self._rng.choice(["sext", "sext", "zext"])
        return value if old == new else self._value(f"{cast} i{old} {value} to i{new}")

    def _leaf(self, bits):
        rng = self._rng
        if (draw := rng.random()) < 0.55 and self._variables:
            name, own = rng.choice([*self._variables.items(), *list(self._variables.items())[-1:] * 2])
            return self._resized(self._value(f"load i{own}, ptr addrspace(5) {name}"), own, bits)
        if draw < 0.75:
            return self._resized(self._value(f"call i32 @llvm.amdgcn.{rng.choice(_IDS)}()"), 32, bits)
        return self._resized(rng.choice(self._leaves), 32, bits) if draw < 0.87 else self._constant(bits)

    def _integer(self, bits, depth):
        rng, type_ = self._rng, f"i{bits}"
        if not depth or rng.random() < 0.15:
            return self._leaf(bits)
        kinds = "add add add sub mul mul shl lshr ashr and or xor udiv sdiv urem srem cast cast select call in-place"
        kind = rng.choice(kinds.split())
        if kind == "cast":
            return self._resized(self._integer(other := rng.choice([8, 16, 32, 64]), depth - 1), other, bits)
        left = self._integer(bits, depth - 1)
        right = self._constant(bits) if rng.random() < 0.55 else self._integer(bits, depth - 1)
        if kind == "select":
            return self._value(f"select i1 {self._comparison()}, {type_} {left}, {type_} {right}")
        if kind == "call":
            if bits == 32 and "%a" in self._variables:
                return self._value(f"call i32 @{self._name}.formula(i32 {left}, i32 {right})")
            return self._value(f"call {type_} @llvm.{rng.choice(_CALLED)}.{type_}({type_} {left}, {type_} {right})")
        if kind == "in-place":
            raised = self._value(f"shl {type_} {left}, {bits // 2}")
            return self._value(f"{rng.choice(['ashr', 'lshr'])} {type_} {raised}, {bits // 2 - rng.randrange(3)}")
        if kind in ("shl", "lshr", "ashr"):
            right = (
                rng.randrange(bits if rng.random() < 0.2 else 7)
                if rng.random() < 0.8
                else self._value(f"and {type_} {right}, 7")
            )
        elif kind[1:] in ("div", "rem"):
            right = rng.choice([1, 2, 3, 16, 64, -3]) if rng.random() < 0.7 else self._value(f"or {type_} {right}, 1")
        flag = "nsw " * (kind in ("add", "sub", "mul", "shl") and rng.random() < 0.2)
        return self._value(f"{kind} {flag}{type_} {left}, {right}")

    def _comparison(self):
        bits = self._rng.choice([32, 32, 32, 64, 8])
        left, right = self._integer(bits, self._rng.randrange(2)), self._rng.choice([self._constant, self._leaf])(bits)
        return self._value(f"icmp {self._rng.choice(_PREDICATES)} i{bits} {left}, {right}")

    def _condition(self):
        first, kind = self._comparison(), self._rng.choice(["plain", "plain", "and", "or", "not", "select", "short"])
        if kind == "plain":
            return first
        if kind == "not":
            return self._value(f"xor i1 {first}, true")
        truth = self._rng.choice(["true", "false"])
        if kind == "select":
            return self._value(
                f"select i1 {first}, " + ", ".join(self._rng.sample([f"i1 {truth}", f"i1 {self._comparison()}"], 2))
            )
        if kind != "short":
            return self._value(f"{kind} i1 {first}, {self._comparison()}")
        head, (rest, end) = self._block, self._labels(2)
        self._line(f"br i1 {first}, " + ", ".join(self._rng.sample([f"label %{rest}", f"label %{end}"], 2)))
        self._start(rest)
        second = self._comparison()
        self._line(f"br label %{end}")
        self._start(end)
        return self._value(f"phi i1 [ {self._rng.choice([truth, first])}, %{head} ], [ {second}, %{rest} ]")

    def _statements(self, depth, most):
        simple = [self._assign, self._access, self._access, self._call]
        for _ in range(self._rng.randint(1 + most // 2, most)):
            self._rng.choice(simple + [self._branch, self._loop] * 2 * bool(depth))(depth - 1)

    def _assign(self, _):
        name, bits = self._rng.choice([each for each in self._variables.items() if each[0] in (*_VARIABLES, "%p")])
        if name == "%field" and self._rng.random() < 0.5:
            pair = self._value(
                f"insertelement <2 x i32> splat (i32 3), i32 {self._integer(32, 1)}, i32 {self._rng.randrange(2)}"
            )
            self._line(
                f"store <2 x i32> {self._value(f'mul <2 x i32> {pair}, <i32 5, i32 2>')}, ptr addrspace(5) %pair"
            )
        else:
            self._line(f"store i{bits} {self._integer(bits, 2)}, ptr addrspace(5) {name}")

    def _access(self, _):
        index = self._integer(bits := self._rng.choice([32, 32, 64]), self._rng.randrange(3))
        address = self._value(f"getelementptr i32, ptr addrspace(1) %out, i64 {self._resized(index, bits, 64)}")
        self._line(f"store volatile i32 0, ptr addrspace(1) {address}")

    def _call(self, _):
        if "%a" in self._variables:
            given = f"ptr addrspace(5) {self._rng.choice(['%a', '%b', '%field'])}, i32 {self._integer(32, 1)}"
            result = self._value(f"call i32 @{self._name}.helper(ptr addrspace(1) %out, {given})")
            self._line(f"store i32 {result}, ptr addrspace(5) %c")

    def _branch(self, depth):
        condition, (then, other, end) = self._condition(), self._labels(3)
        has_else = self._rng.random() < 0.5
        self._line(f"br i1 {condition}, label %{then}, label %{other if has_else else end}")
        for label in (then, other)[: 1 + has_else]:
            self._start(label)
            self._statements(depth, 2)
            self._line(f"br label %{end}")
        self._start(end)

    def _loop(self, depth):
        rng, (header, body, latch, end) = self._rng, self._labels(4)
        bits = rng.choice([32, 32, 32, 64, 8])
        counter, type_ = self._value(f"alloca i{bits}, addrspace(5)"), f"i{bits}"
        update, step, predicates, (first, last) = rng.choice(
            [
                ("add", rng.choice([1, 1, 2, 3, 64]), "slt sle ult ule ne eq", (0, 12)),
                ("add", rng.choice([-1, -1, -2, -5]), "sgt sge ugt uge ne", (12, 0)),
                ("sub", rng.choice([1, 3]), "sgt sge ugt ne", (9, 0)),
                (rng.choice(["mul", "shl"]), rng.choice([2, 3]), "slt sle ult ne", (1, 64)),
                (rng.choice(["lshr", "ashr", "sdiv"]), rng.choice([1, 2]), "sgt ugt uge ne", (100, 0)),
            ]
        )
        base = self._leaf(bits) if rng.random() < 0.4 else self._constant(bits) * (rng.random() < 0.3)
        flag = "nsw " * (rng.random() < 0.5)
        start = self._value(f"add {flag}{type_} {base}, {first}")
        bound = rng.choice([self._value(f"add {flag}{type_} {base}, {last}"), last, self._leaf(bits)])
        predicate, is_rotated = rng.choice(predicates.split()), rng.random() < 0.5
        self._line(f"store {type_} {start}, ptr addrspace(5) {counter}")
        self._line(f"br label %{header}")

        def test(again):
            now = self._value(f"load {type_}, ptr addrspace(5) {counter}")
            self._line(f"br i1 {self._value(f'icmp {predicate} {type_} {now}, {bound}')}, label %{again}, label %{end}")

        self._start(header)
        if not is_rotated:
            test(body)
            self._start(body)
        self._variables[counter] = bits
        self._statements(depth, 2)
        leaves = f"br i1 {self._comparison()}, label %{end}, " if rng.random() < 0.2 else "br "
        self._line(f"{leaves}label %{latch}")
        self._start(latch)
        now = self._value(f"load {type_}, ptr addrspace(5) {counter}")
        after = self._value(f"{update} {flag * (update in ('add', 'sub', 'mul', 'shl'))}{type_} {now}, {step}")
        self._line(f"store {type_} {after}, ptr addrspace(5) {counter}")
        test(header) if is_rotated else self._line(f"br label %{header}")
        self._start(end)
        self._access(depth)
        del self._variables[counter]
