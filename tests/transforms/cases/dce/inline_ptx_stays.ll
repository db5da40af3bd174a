; Its meaning is known, and nothing reads its result.
; UNCHANGED
target triple = "nvptx64-nvidia-cuda"
define void @g(i32 %a) {
  %sum = call i32 asm "add.s32 $0, $1, 1;", "=r,r"(i32 %a)
  ret void
}
