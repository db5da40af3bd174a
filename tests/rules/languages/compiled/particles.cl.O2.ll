source_filename = "particles.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
%struct.Particle = type { float, float, float, float, float }
%struct.Well = type { float, float, float }
define protected amdgpu_kernel void @move(ptr addrspace(1) noundef align 4 captures(none) %particles, ptr addrspace(1) noundef readonly align 4 captures(none) %wells, ptr addrspace(1) noundef writeonly align 4 captures(none) %pulls, i32 noundef %last) local_unnamed_addr #0 {
entry:
  %call.i = tail call i64 @_Z13get_global_idj(i32 noundef 0) #2
  %sext.i = shl i64 %call.i, 32
  %idx.ext.i = ashr exact i64 %sext.i, 32
  %add.ptr.i = getelementptr inbounds %struct.Particle, ptr addrspace(1) %particles, i64 %idx.ext.i
  %mass.i = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 16
  %0 = load float, ptr addrspace(1) %mass.i, align 4, !amdgpu.noclobber !4
  %1 = load float, ptr addrspace(1) %add.ptr.i, align 4, !amdgpu.noclobber !4
  br label %for.body.i
for.body.i:                                       ; preds = %for.body.i, %entry
  %well.0.i3 = phi i32 [ 23, %entry ], [ %dec.i, %for.body.i ]
  %total.0.i2 = phi float [ 0.000000e+00, %entry ], [ %add.i, %for.body.i ]
  %idxprom.i = zext nneg i32 %well.0.i3 to i64
  %arrayidx.i = getelementptr inbounds nuw %struct.Well, ptr addrspace(1) %wells, i64 %idxprom.i
  %depth.i = getelementptr inbounds nuw i8, ptr addrspace(1) %arrayidx.i, i64 8
  %2 = load float, ptr addrspace(1) %depth.i, align 4, !amdgpu.noclobber !4
  %mul.i = fmul float %2, %0
  %3 = load float, ptr addrspace(1) %arrayidx.i, align 4, !amdgpu.noclobber !4
  %sub.i1 = fsub float %3, %1
  %div.i = fdiv float %mul.i, %sub.i1, !fpmath !5
  %add.i = fadd float %total.0.i2, %div.i
  %dec.i = add nsw i32 %well.0.i3, -1
  %cmp.i.not = icmp eq i32 %well.0.i3, 0
  br i1 %cmp.i.not, label %__clang_ocl_kern_imp_move.exit, label %for.body.i, !llvm.loop !6
__clang_ocl_kern_imp_move.exit:                   ; preds = %for.body.i
  %conv.i = trunc i64 %call.i to i32
  %speed_x.i = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 8
  %4 = load float, ptr addrspace(1) %speed_x.i, align 4, !amdgpu.noclobber !4
  %add3.i = fadd float %add.i, %4
  store float %add3.i, ptr addrspace(1) %speed_x.i, align 4
  %sub.i = sub nsw i32 %last, %conv.i
  %idxprom4.i = sext i32 %sub.i to i64
  %arrayidx5.i = getelementptr inbounds float, ptr addrspace(1) %pulls, i64 %idxprom4.i
  store float %add.i, ptr addrspace(1) %arrayidx5.i, align 4
  ret void
}
declare hidden i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1
attributes #0 = { convergent nofree norecurse nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #2 = { convergent nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 1, i32 2}
!4 = !{}
!5 = !{float 2.500000e+00}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.unroll.disable"}
