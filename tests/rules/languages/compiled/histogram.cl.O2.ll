source_filename = "histogram.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
@histogram.bins = internal addrspace(3) global [320 x i32] undef, align 4
define protected amdgpu_kernel void @histogram(ptr addrspace(1) noundef readonly align 4 captures(none) %pixels, ptr addrspace(1) noundef align 4 %counts) local_unnamed_addr #0 {
entry:
  %call.i = tail call i64 @_Z12get_local_idj(i32 noundef 0) #3
  %conv.i = trunc i64 %call.i to i32
  %invariant.gep = getelementptr i32, ptr addrspace(3) @histogram.bins, i32 %conv.i
  br label %for.body.i
for.cond.cleanup.i:                               ; preds = %for.body.i
  tail call void @_Z7barrierj(i32 noundef 1) #4
  %call2.i = tail call i64 @_Z13get_global_idj(i32 noundef 0) #3
  %conv3.i = trunc i64 %call2.i to i32
  br label %do.body.i
for.body.i:                                       ; preds = %for.body.i, %entry
  %part.0.i1 = phi i32 [ 0, %entry ], [ %inc.i, %for.body.i ]
  %.idx.i = shl nuw nsw i32 %part.0.i1, 8
  %gep = getelementptr i8, ptr addrspace(3) %invariant.gep, i32 %.idx.i
  store i32 0, ptr addrspace(3) %gep, align 4
  %inc.i = add nuw nsw i32 %part.0.i1, 1
  %exitcond.not = icmp eq i32 %inc.i, 5
  br i1 %exitcond.not, label %for.cond.cleanup.i, label %for.body.i, !llvm.loop !4
do.body.i:                                        ; preds = %do.body.i, %for.cond.cleanup.i
  %place.sroa.0.0.i = phi i32 [ 0, %for.cond.cleanup.i ], [ %inc11.i, %do.body.i ]
  %mul.i = shl nuw nsw i32 %place.sroa.0.0.i, 12
  %add.i = add i32 %mul.i, %conv3.i
  %mul1.i = mul i32 %add.i, 3
  %add2.i = add i32 %mul1.i, 1
  %idxprom5.i = zext i32 %add2.i to i64
  %arrayidx6.i = getelementptr inbounds nuw i32, ptr addrspace(1) %pixels, i64 %idxprom5.i
  %0 = load i32, ptr addrspace(1) %arrayidx6.i, align 4
  %rem.i = urem i32 %0, 320
  %arrayidx8.i = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.bins, i32 %rem.i
  %call9.i = tail call i32 @_Z10atomic_addPU3AS3Vjj(ptr addrspace(3) noundef %arrayidx8.i, i32 noundef 1) #4
  %inc11.i = add nuw nsw i32 %place.sroa.0.0.i, 1
  %exitcond3.not = icmp eq i32 %inc11.i, 10
  br i1 %exitcond3.not, label %do.end.i, label %do.body.i, !llvm.loop !6
do.end.i:                                         ; preds = %do.body.i
  tail call void @_Z7barrierj(i32 noundef 1) #4
  %mul20.i = mul i32 %conv.i, 5
  br label %for.body19.i
for.body19.i:                                     ; preds = %for.body19.i, %do.end.i
  %part14.0.i2 = phi i32 [ 0, %do.end.i ], [ %inc30.i, %for.body19.i ]
  %add21.i = add i32 %part14.0.i2, %mul20.i
  %idxprom22.i = zext i32 %add21.i to i64
  %arrayidx23.i = getelementptr inbounds nuw i32, ptr addrspace(1) %counts, i64 %idxprom22.i
  %arrayidx27.i = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.bins, i32 %add21.i
  %1 = load i32, ptr addrspace(3) %arrayidx27.i, align 4
  %call28.i = tail call i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef %arrayidx23.i, i32 noundef %1) #4
  %inc30.i = add nuw nsw i32 %part14.0.i2, 1
  %exitcond4.not = icmp eq i32 %inc30.i, 5
  br i1 %exitcond4.not, label %__clang_ocl_kern_imp_histogram.exit, label %for.body19.i, !llvm.loop !7
__clang_ocl_kern_imp_histogram.exit:              ; preds = %for.body19.i
  ret void
}
declare hidden i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1
declare hidden void @_Z7barrierj(i32 noundef) local_unnamed_addr #2
declare hidden i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1
declare hidden i32 @_Z10atomic_addPU3AS3Vjj(ptr addrspace(3) noundef, i32 noundef) local_unnamed_addr #2
declare hidden i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #2
attributes #0 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #2 = { convergent nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #3 = { convergent nounwind willreturn memory(none) }
attributes #4 = { convergent nounwind }
!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 1, i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !5}
!7 = distinct !{!7, !5}
