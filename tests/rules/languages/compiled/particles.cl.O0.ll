source_filename = "particles.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.Particle = type { float, float, float, float, float }
%struct.Well = type { float, float, float }
define protected amdgpu_kernel void @move(ptr addrspace(1) noundef align 4 %particles, ptr addrspace(1) noundef align 4 %wells, ptr addrspace(1) noundef align 4 %pulls, i32 noundef %last) #0 {
entry:
  %particles.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %wells.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %pulls.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %last.addr = alloca i32, align 4, addrspace(5)
  store ptr addrspace(1) %particles, ptr addrspace(5) %particles.addr, align 8
  store ptr addrspace(1) %wells, ptr addrspace(5) %wells.addr, align 8
  store ptr addrspace(1) %pulls, ptr addrspace(5) %pulls.addr, align 8
  store i32 %last, ptr addrspace(5) %last.addr, align 4
  %0 = load ptr addrspace(1), ptr addrspace(5) %particles.addr, align 8
  %1 = load ptr addrspace(1), ptr addrspace(5) %wells.addr, align 8
  %2 = load ptr addrspace(1), ptr addrspace(5) %pulls.addr, align 8
  %3 = load i32, ptr addrspace(5) %last.addr, align 4
  call void @__clang_ocl_kern_imp_move(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1, ptr addrspace(1) noundef align 4 %2, i32 noundef %3) #4
  ret void
}
define protected void @__clang_ocl_kern_imp_move(ptr addrspace(1) noundef align 4 %particles, ptr addrspace(1) noundef align 4 %wells, ptr addrspace(1) noundef align 4 %pulls, i32 noundef %last) #1 {
entry:
  %particles.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %wells.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %pulls.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %last.addr = alloca i32, align 4, addrspace(5)
  %own = alloca i32, align 4, addrspace(5)
  %particle = alloca ptr addrspace(1), align 8, addrspace(5)
  %total = alloca float, align 4, addrspace(5)
  %well = alloca i32, align 4, addrspace(5)
  store ptr addrspace(1) %particles, ptr addrspace(5) %particles.addr, align 8
  store ptr addrspace(1) %wells, ptr addrspace(5) %wells.addr, align 8
  store ptr addrspace(1) %pulls, ptr addrspace(5) %pulls.addr, align 8
  store i32 %last, ptr addrspace(5) %last.addr, align 4
  %call = call i64 @_Z13get_global_idj(i32 noundef 0) #5
  %conv = trunc i64 %call to i32
  store i32 %conv, ptr addrspace(5) %own, align 4
  %0 = load ptr addrspace(1), ptr addrspace(5) %particles.addr, align 8
  %1 = load i32, ptr addrspace(5) %own, align 4
  %idx.ext = sext i32 %1 to i64
  %add.ptr = getelementptr inbounds %struct.Particle, ptr addrspace(1) %0, i64 %idx.ext
  store ptr addrspace(1) %add.ptr, ptr addrspace(5) %particle, align 8
  store float 0.000000e+00, ptr addrspace(5) %total, align 4
  store i32 23, ptr addrspace(5) %well, align 4
  br label %for.cond
for.cond:                                         ; preds = %for.inc, %entry
  %2 = load i32, ptr addrspace(5) %well, align 4
  %cmp = icmp sge i32 %2, 0
  br i1 %cmp, label %for.body, label %for.end
for.body:                                         ; preds = %for.cond
  %3 = load ptr addrspace(1), ptr addrspace(5) %particle, align 8
  %4 = load ptr addrspace(1), ptr addrspace(5) %wells.addr, align 8
  %5 = load i32, ptr addrspace(5) %well, align 4
  %idxprom = sext i32 %5 to i64
  %arrayidx = getelementptr inbounds %struct.Well, ptr addrspace(1) %4, i64 %idxprom
  %call2 = call float @pull(ptr addrspace(1) noundef %3, ptr addrspace(1) noundef %arrayidx) #4
  %6 = load float, ptr addrspace(5) %total, align 4
  %add = fadd float %6, %call2
  store float %add, ptr addrspace(5) %total, align 4
  br label %for.inc
for.inc:                                          ; preds = %for.body
  %7 = load i32, ptr addrspace(5) %well, align 4
  %dec = add nsw i32 %7, -1
  store i32 %dec, ptr addrspace(5) %well, align 4
  br label %for.cond
for.end:                                          ; preds = %for.cond
  %8 = load float, ptr addrspace(5) %total, align 4
  %9 = load ptr addrspace(1), ptr addrspace(5) %particle, align 8
  %speed_x = getelementptr inbounds nuw %struct.Particle, ptr addrspace(1) %9, i32 0, i32 2
  %10 = load float, ptr addrspace(1) %speed_x, align 4
  %add3 = fadd float %10, %8
  store float %add3, ptr addrspace(1) %speed_x, align 4
  %11 = load float, ptr addrspace(5) %total, align 4
  %12 = load ptr addrspace(1), ptr addrspace(5) %pulls.addr, align 8
  %13 = load i32, ptr addrspace(5) %last.addr, align 4
  %14 = load i32, ptr addrspace(5) %own, align 4
  %sub = sub nsw i32 %13, %14
  %idxprom4 = sext i32 %sub to i64
  %arrayidx5 = getelementptr inbounds float, ptr addrspace(1) %12, i64 %idxprom4
  store float %11, ptr addrspace(1) %arrayidx5, align 4
  ret void
}
declare hidden i64 @_Z13get_global_idj(i32 noundef) #2
define internal float @pull(ptr addrspace(1) noundef %particle, ptr addrspace(1) noundef %well) #3 {
entry:
  %particle.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  %well.addr = alloca ptr addrspace(1), align 8, addrspace(5)
  store ptr addrspace(1) %particle, ptr addrspace(5) %particle.addr, align 8
  store ptr addrspace(1) %well, ptr addrspace(5) %well.addr, align 8
  %0 = load ptr addrspace(1), ptr addrspace(5) %well.addr, align 8
  %depth = getelementptr inbounds nuw %struct.Well, ptr addrspace(1) %0, i32 0, i32 2
  %1 = load float, ptr addrspace(1) %depth, align 4
  %2 = load ptr addrspace(1), ptr addrspace(5) %particle.addr, align 8
  %mass = getelementptr inbounds nuw %struct.Particle, ptr addrspace(1) %2, i32 0, i32 4
  %3 = load float, ptr addrspace(1) %mass, align 4
  %mul = fmul float %1, %3
  %4 = load ptr addrspace(1), ptr addrspace(5) %well.addr, align 8
  %x = getelementptr inbounds nuw %struct.Well, ptr addrspace(1) %4, i32 0, i32 0
  %5 = load float, ptr addrspace(1) %x, align 4
  %6 = load ptr addrspace(1), ptr addrspace(5) %particle.addr, align 8
  %x1 = getelementptr inbounds nuw %struct.Particle, ptr addrspace(1) %6, i32 0, i32 0
  %7 = load float, ptr addrspace(1) %x1, align 4
  %sub = fsub float %5, %7
  %div = fdiv float %mul, %sub, !fpmath !5
  ret float %div
}
attributes #0 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #2 = { convergent nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #3 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" }
attributes #4 = { convergent nounwind }
attributes #5 = { convergent nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1, !2, !3}
!opencl.ocl.version = !{!4}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"frame-pointer", i32 2}
!4 = !{i32 1, i32 2}
!5 = !{float 2.500000e+00}
