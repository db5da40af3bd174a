"""Small gfx90a kernels, each of which fills registers for one reason."""

HEADER = """target triple = "amdgcn-amd-amdhsa"
attributes #0 = { convergent nounwind "target-cpu"="gfx90a" "amdgpu-flat-work-group-size"="1,256" }
"""
_START = """  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %seed = load i32, ptr addrspace(1) %own
"""
_LOOP = """  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %h0 = phi {type} [ {start}, %entry ], [ %h{count}, %loop ]
{body}  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store {type} %h{count}, ptr addrspace(1) %own
  ret void
}}
"""


def _kernel(name, count, before, step, type_="i32", start="%seed"):
    head = f"define amdgpu_kernel void @{name}(ptr addrspace(1) %data, i32 %n) #0 {{\nentry:\n{_START}"
    body = "".join(step(k) for k in range(count))
    return head + before + _LOOP.format(type=type_, start=start, count=count, body=body)


def _mix(k, operand):
    lines = [f"%a{k} = xor i32 %h{k}, {operand}", f"%b{k} = mul i32 %a{k}, %a{k}", f"%c{k} = lshr i32 %b{k}, 7"]
    lines += [f"%d{k} = mul i32 %c{k}, %a{k}", f"%e{k} = ashr i32 %d{k}, 3", f"%h{k + 1} = mul i32 %e{k}, %b{k}"]
    return "".join(f"  {line}\n" for line in lines)


def invariants(count=76):
    """Cheap values are hoisted out of a loop."""
    before = "".join(f"  %v{k} = add i32 %seed, {1000 + 7 * k}\n" for k in range(count))
    return _kernel("invariants", count, before, lambda k: _mix(k, f"%v{k}"))


def polynomial(count=40):
    """The back end hoists the coefficients into vector registers."""

    def step(k):
        squares = f"  %a{k} = fmul double %h{k}, %h{k}\n  %b{k} = fdiv double %a{k}, %x\n"
        return f"{squares}  %h{k + 1} = call double @llvm.fma.f64(double %b{k}, double %x, double {k + 5}.1)\n"

    return _kernel("polynomial", count, "  %x = sitofp i32 %seed to double\n", step, "double", "%x")


def early_loads(count=24):
    """All the loads can start before the first of their readers."""
    loads = "".join(
        f"  %p{k} = getelementptr <4 x i32>, ptr addrspace(1) %own, i32 {2 * k}\n"
        f"  %w{k} = load <4 x i32>, ptr addrspace(1) %p{k}\n"
        for k in range(count)
    )
    sums = "".join(f"  %s{k + 1} = mul <4 x i32> {f'%s{k}' if k else '%w0'}, %w{k}\n" for k in range(count))
    head = f"define amdgpu_kernel void @early_loads(ptr addrspace(1) %data) #0 {{\nentry:\n{_START}"
    return f"{head}{loads}{sums}  store <4 x i32> %s{count}, ptr addrspace(1) %own\n  ret void\n}}\n"


def helper_call(argument="%n", linkage="internal", count=48):
    """A function computes much from its arguments alone."""
    before = "".join(f"  %v{k} = mul i32 {f'%v{k - 1}' if k else '%key'}, %key\n" for k in range(count))
    head = f"define {linkage} void @helper(ptr addrspace(1) %own, i32 %n, i32 %key) noinline #0 {{\nentry:\n"
    body = "".join(_mix(k, f"%v{k}") for k in range(count))
    return (
        head
        + before
        + _LOOP.format(type="i32", start="1", count=count, body=body)
        + f"define amdgpu_kernel void @caller(ptr addrspace(1) %data, i32 %n) #0 {{\nentry:\n{_START}"
        + f"  call void @helper(ptr addrspace(1) %own, i32 %n, i32 {argument})\n  ret void\n}}\n"
    )


def light():
    return _kernel("light", 2, "", lambda k: _mix(k, "%seed"))


# For the host to run too: invariants with and without a shared operand, and constants that are stored and fused.
HOST_LOOP = """
define i32 @host_loop(i32 %a, i32 %b, ptr %m) {
entry:
  %one = add i32 %a, 1000
  %two = mul i32 %a, %a
  %three = shl i32 %two, 3
  %four = sub i32 7, %b
  %x = uitofp i32 %b to double
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = load volatile <8 x i32>, ptr %m, align 4
  store volatile <8 x i32> %wide, ptr %m, align 4
  store volatile i32 123456, ptr %m
  %y = call double @llvm.fma.f64(double %x, double %x, double 5.25)
  store volatile double %y, ptr %m, align 4
  call void @observe(i32 %one)
  call void @observe(i32 %three)
  call void @observe(i32 %four)
  call void @observe(i32 %a)
  call void @observe(i32 %b)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i32 %two
}
"""


def guarded_loads(count=8, between="", store="store"):
    """Each element of a tile is loaded only if it is in range. `between` follows each store; `{k}` is its number."""
    text = f"""
@staged = addrspace(3) global [{256 * count} x i32] poison
define amdgpu_kernel void @guarded_loads(ptr addrspace(1) %data, i32 %n) #0 {{
join0:
{_START}  %mine = getelementptr i32, ptr addrspace(3) @staged, i32 %lane
"""
    for k in range(count):
        text += f"""  %at{k} = add i32 %lane, {37 * k}
  %bits{k} = and i32 %at{k}, %n
  %inside{k} = icmp ne i32 %bits{k}, 1
  br i1 %inside{k}, label %side{k}, label %join{k + 1}
side{k}:
  %from{k} = getelementptr i32, ptr addrspace(1) %own, i32 {256 * (k + 1)}
  %w{k} = load i32, ptr addrspace(1) %from{k}
  br label %join{k + 1}
join{k + 1}:
  %v{k} = phi i32 [ %w{k}, %side{k} ], [ 0, %join{k} ]
  %to{k} = getelementptr i32, ptr addrspace(3) %mine, i32 {256 * k}
  {store} i32 %v{k}, ptr addrspace(3) %to{k}
  {between.format(k=k)}
"""
    return f"""{text}  call void @llvm.amdgcn.s.barrier()
  %row = urem i32 %lane, {count}
  %back = getelementptr [256 x i32], ptr addrspace(3) @staged, i32 %row, i32 1
  %result = load i32, ptr addrspace(3) %back
  store i32 %result, ptr addrspace(1) %own
  ret void
}}
"""


def state(count=150):
    """A loop carries so many values, and each trip changes them all."""
    head = f"define amdgpu_kernel void @state(ptr addrspace(1) %data, i32 %n) #0 {{\nentry:\n{_START}  br label %loop\n"
    phis = "".join(f"  %s{k} = phi i32 [ {k}, %entry ], [ %t{k}, %loop ]\n" for k in range(count))
    steps = "".join(f"  %t{k} = mul i32 %s{k}, {f'%t{k - 1}' if k else '%seed'}\n" for k in range(count))
    return f"""{head}loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
{phis}{steps}  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %t{count - 1}, ptr addrspace(1) %own
  ret void
}}
"""
