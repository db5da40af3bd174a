; Both compute the same, and passes leave assembly where it is.
; UNCHANGED
target triple = "nvptx64-nvidia-cuda"
define i32 @g(i32 %a) {
  %first = call i32 asm "add.s32 $0, $1, 1;", "=r,r"(i32 %a)
  %second = call i32 asm "add.s32 $0, $1, 1;", "=r,r"(i32 %a)
  %both = mul i32 %first, %second
  ret i32 %both
}
