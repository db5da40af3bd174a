; ModuleID = 'src/diffuse.cl'
source_filename = "src/diffuse.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@diffuse.ring = internal unnamed_addr addrspace(3) global [256 x float] undef, align 4

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @diffuse(ptr addrspace(1) noundef align 4 captures(none) %heat, i32 noundef %steps) local_unnamed_addr #0 !dbg !12 !kernel_arg_addr_space !15 !kernel_arg_access_qual !16 !kernel_arg_type !17 !kernel_arg_base_type !17 !kernel_arg_type_qual !18 {
entry:
  %0 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !19
  %1 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !22
  %mul.i = shl nsw i32 %1, 8, !dbg !22
  %add.i = add nsw i32 %mul.i, %0, !dbg !22
  %idxprom.i = sext i32 %add.i to i64, !dbg !23
  %arrayidx.i = getelementptr inbounds float, ptr addrspace(1) %heat, i64 %idxprom.i, !dbg !23
  %2 = load float, ptr addrspace(1) %arrayidx.i, align 4, !dbg !23, !tbaa !24, !amdgpu.noclobber !14
  %cmp.i1 = icmp sgt i32 %steps, 0, !dbg !26
  br i1 %cmp.i1, label %for.body.i.lr.ph, label %__clang_ocl_kern_imp_diffuse.exit, !dbg !27

for.body.i.lr.ph:                                 ; preds = %entry
  %arrayidx2.i = getelementptr inbounds nuw float, ptr addrspace(3) @diffuse.ring, i32 %0
  %add3.i = add nuw nsw i32 %0, 1
  %rem.i = and i32 %add3.i, 255
  %arrayidx5.i = getelementptr inbounds nuw float, ptr addrspace(3) @diffuse.ring, i32 %rem.i
  br label %for.body.i, !dbg !27

for.body.i:                                       ; preds = %for.body.i.lr.ph, %for.body.i
  %step.0.i3 = phi i32 [ 0, %for.body.i.lr.ph ], [ %inc.i, %for.body.i ]
  %own.0.i2 = phi float [ %2, %for.body.i.lr.ph ], [ %mul7.i, %for.body.i ]
  store float %own.0.i2, ptr addrspace(3) %arrayidx2.i, align 4, !dbg !28, !tbaa !24
  fence syncscope("workgroup") release, !dbg !29
  tail call void @llvm.amdgcn.s.barrier(), !dbg !29
  fence syncscope("workgroup") acquire, !dbg !29
  %3 = load float, ptr addrspace(3) %arrayidx5.i, align 4, !dbg !30, !tbaa !24
  %add6.i = fadd float %own.0.i2, %3, !dbg !31
  %mul7.i = fmul float %add6.i, 5.000000e-01, !dbg !32
  %inc.i = add nuw nsw i32 %step.0.i3, 1, !dbg !33
  %exitcond.not = icmp eq i32 %inc.i, %steps, !dbg !26
  br i1 %exitcond.not, label %__clang_ocl_kern_imp_diffuse.exit, label %for.body.i, !dbg !27, !llvm.loop !34

__clang_ocl_kern_imp_diffuse.exit:                ; preds = %for.body.i, %entry
  %own.0.i.lcssa = phi float [ %2, %entry ], [ %mul7.i, %for.body.i ], !dbg !36
  store float %own.0.i.lcssa, ptr addrspace(1) %arrayidx.i, align 4, !dbg !37, !tbaa !24
  ret void, !dbg !38
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #2

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nofree nounwind willreturn }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!opencl.ocl.version = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "src/diffuse.cl", directory: ".", checksumkind: CSK_MD5, checksum: "f80498c3e8d4ac7ed131b63c395795fd")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 1, i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "diffuse", scope: !1, file: !1, line: 5, type: !13, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !{i32 1, i32 0}
!16 = !{!"none", !"none"}
!17 = !{!"float*", !"int"}
!18 = !{!"", !""}
!19 = !DILocation(line: 7, column: 16, scope: !20, inlinedAt: !21)
!20 = distinct !DISubprogram(name: "diffuse", scope: !1, file: !1, line: 5, type: !13, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!21 = distinct !DILocation(line: 5, column: 52, scope: !12)
!22 = !DILocation(line: 8, column: 22, scope: !20, inlinedAt: !21)
!23 = !DILocation(line: 8, column: 17, scope: !20, inlinedAt: !21)
!24 = !{!25, !25, i64 0}
!25 = !{!"float", !10, i64 0}
!26 = !DILocation(line: 9, column: 29, scope: !20, inlinedAt: !21)
!27 = !DILocation(line: 9, column: 5, scope: !20, inlinedAt: !21)
!28 = !DILocation(line: 10, column: 20, scope: !20, inlinedAt: !21)
!29 = !DILocation(line: 11, column: 9, scope: !20, inlinedAt: !21)
!30 = !DILocation(line: 12, column: 29, scope: !20, inlinedAt: !21)
!31 = !DILocation(line: 12, column: 27, scope: !20, inlinedAt: !21)
!32 = !DILocation(line: 12, column: 20, scope: !20, inlinedAt: !21)
!33 = !DILocation(line: 9, column: 38, scope: !20, inlinedAt: !21)
!34 = distinct !{!34, !27, !35}
!35 = !DILocation(line: 13, column: 5, scope: !20, inlinedAt: !21)
!36 = !DILocation(line: 0, scope: !20, inlinedAt: !21)
!37 = !DILocation(line: 14, column: 26, scope: !20, inlinedAt: !21)
!38 = !DILocation(line: 15, column: 1, scope: !12)
