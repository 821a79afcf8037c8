; Julia 1.12.5's fold of Maybe{Int64} by max. Copying one keeps its 7 bytes of
; padding in `[7 x i8]` slots, which LLVM 22's -O3 does not remove.
source_filename = "fold!"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@"_j_const#2" = hidden unnamed_addr constant { i64, i8 } zeroinitializer, align 8

define swiftcc void @"julia_fold!_132"(ptr nonnull swiftself %pgcstack, ptr %"out::Ptr", ptr %"src::Ptr", i64 signext %"n::Int64") #0 {
top:
  %.sroa.665 = alloca [7 x i8], align 1
  %.sroa.760 = alloca [7 x i8], align 1
  %.sroa.4 = alloca [7 x i8], align 1
  %.sroa.9 = alloca [7 x i8], align 1
  %ptls_field = getelementptr inbounds i8, ptr %pgcstack, i64 16
  %ptls_load = load ptr, ptr %ptls_field, align 8, !tbaa !2
  %0 = getelementptr inbounds i8, ptr %ptls_load, i64 16
  %safepoint = load ptr, ptr %0, align 8, !tbaa !6, !invariant.load !8
  fence syncscope("singlethread") seq_cst
  %1 = load volatile i64, ptr %safepoint, align 8
  fence syncscope("singlethread") seq_cst
  %".n::Int64" = call i64 @llvm.smax.i64(i64 %"n::Int64", i64 0)
  %2 = icmp slt i64 %"n::Int64", 1
  br i1 %2, label %L12.L45_crit_edge, label %L12.L17_crit_edge

L12.L45_crit_edge:                                ; preds = %top
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %.sroa.4, ptr noundef nonnull align 1 dereferenceable(7) getelementptr inbounds (i8, ptr @"_j_const#2", i64 9), i64 7, i1 false)
  br label %L45

L12.L17_crit_edge:                                ; preds = %top
  call void @llvm.lifetime.start.p0(ptr %.sroa.760)
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %.sroa.760, ptr noundef nonnull align 1 dereferenceable(7) getelementptr inbounds (i8, ptr @"_j_const#2", i64 9), i64 7, i1 false), !tbaa !9, !alias.scope !10, !noalias !14
  %invariant.gep = getelementptr { i64, i8 }, ptr %"src::Ptr", i64 -1
  br label %L17

L17:                                              ; preds = %guard_exit12, %L12.L17_crit_edge
  %.sroa.056.0 = phi i64 [ 0, %L12.L17_crit_edge ], [ %.sroa.0.0, %guard_exit12 ]
  %.sroa.658.0 = phi i8 [ 0, %L12.L17_crit_edge ], [ %.sroa.8.0, %guard_exit12 ]
  %value_phi4 = phi i64 [ 1, %L12.L17_crit_edge ], [ %3, %guard_exit12 ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %.sroa.665, ptr noundef nonnull align 1 dereferenceable(7) %.sroa.760, i64 7, i1 false)
  call void @llvm.lifetime.end.p0(ptr %.sroa.760)
  %gep = getelementptr { i64, i8 }, ptr %invariant.gep, i64 %value_phi4
  %pointerref.sroa.0.0.copyload = load i64, ptr %gep, align 1, !tbaa !9, !alias.scope !10, !noalias !14
  %pointerref.sroa.3.0.gep.sroa_idx = getelementptr inbounds i8, ptr %gep, i64 8
  %pointerref.sroa.3.0.copyload = load i8, ptr %pointerref.sroa.3.0.gep.sroa_idx, align 1, !tbaa !9, !alias.scope !10, !noalias !14
  %.not = icmp eq i8 %.sroa.658.0, 0
  br i1 %.not, label %guard_pass26, label %L23

L23:                                              ; preds = %L17
  %.not37 = icmp eq i8 %pointerref.sroa.3.0.copyload, 0
  br i1 %.not37, label %guard_pass21, label %guard_pass16

L33:                                              ; preds = %guard_pass26, %guard_pass21, %guard_pass16
  %.sroa.8.0 = phi i8 [ %pointerref.sroa.3.0.copyload, %guard_pass26 ], [ %.sroa.658.0, %guard_pass21 ], [ 1, %guard_pass16 ]
  %.sroa.0.0 = phi i64 [ %pointerref.sroa.0.0.copyload, %guard_pass26 ], [ %.sroa.056.0, %guard_pass21 ], [ %4, %guard_pass16 ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %.sroa.4, ptr noundef nonnull align 1 dereferenceable(7) %.sroa.9, i64 7, i1 false)
  call void @llvm.lifetime.end.p0(ptr %.sroa.9)
  %.not39.not.not = icmp eq i64 %value_phi4, %".n::Int64"
  br i1 %.not39.not.not, label %L45, label %guard_exit12

L45:                                              ; preds = %L33, %L12.L45_crit_edge
  %.sroa.051.0 = phi i64 [ 0, %L12.L45_crit_edge ], [ %.sroa.0.0, %L33 ]
  %.sroa.6.0 = phi i8 [ 0, %L12.L45_crit_edge ], [ %.sroa.8.0, %L33 ]
  store i64 %.sroa.051.0, ptr %"out::Ptr", align 1
  %".sroa.2.0.out::Ptr.sroa_idx" = getelementptr inbounds i8, ptr %"out::Ptr", i64 8
  store i8 %.sroa.6.0, ptr %".sroa.2.0.out::Ptr.sroa_idx", align 1
  %".sroa.355.0.out::Ptr.sroa_idx" = getelementptr inbounds i8, ptr %"out::Ptr", i64 9
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %".sroa.355.0.out::Ptr.sroa_idx", ptr noundef nonnull align 1 dereferenceable(7) %.sroa.4, i64 7, i1 false)
  ret void

guard_exit12:                                     ; preds = %L33
  %3 = add nuw i64 %value_phi4, 1
  call void @llvm.lifetime.start.p0(ptr %.sroa.760)
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %.sroa.760, ptr noundef nonnull align 1 dereferenceable(7) %.sroa.4, i64 7, i1 false)
  br label %L17

guard_pass16:                                     ; preds = %L23
  %4 = call i64 @llvm.smax.i64(i64 %pointerref.sroa.0.0.copyload, i64 %.sroa.056.0)
  call void @llvm.lifetime.start.p0(ptr %.sroa.9)
  br label %L33

guard_pass21:                                     ; preds = %L23
  call void @llvm.lifetime.start.p0(ptr %.sroa.9)
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %.sroa.9, ptr noundef nonnull align 1 dereferenceable(7) %.sroa.665, i64 7, i1 false), !tbaa !18, !alias.scope !20, !noalias !21
  br label %L33

guard_pass26:                                     ; preds = %L17
  %pointerref.sroa.5.0.gep.sroa_idx = getelementptr inbounds i8, ptr %gep, i64 9
  call void @llvm.lifetime.start.p0(ptr %.sroa.9)
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(7) %.sroa.9, ptr noundef nonnull align 1 dereferenceable(7) %pointerref.sroa.5.0.gep.sroa_idx, i64 7, i1 false)
  br label %L33
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smax.i64(i64, i64) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

attributes #0 = { "frame-pointer"="all" "julia.fsig"="fold!(Ptr{Main.Maybe{Int64}}, Ptr{Main.Maybe{Int64}}, Int64, typeof(Base.max))" "probe-stack"="inline-asm" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 2, !"Dwarf Version", i32 4}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{!3, !3, i64 0}
!3 = !{!"jtbaa_gcframe", !4, i64 0}
!4 = !{!"jtbaa", !5, i64 0}
!5 = !{!"jtbaa"}
!6 = !{!7, !7, i64 0}
!7 = !{!"jtbaa_const", !4, i64 0}
!8 = !{}
!9 = !{!4, !4, i64 0}
!10 = !{!11, !13}
!11 = !{!"jnoalias_data", !12}
!12 = !{!"jnoalias"}
!13 = !{!"jnoalias_stack", !12}
!14 = !{!15, !16, !17}
!15 = !{!"jnoalias_gcframe", !12}
!16 = !{!"jnoalias_typemd", !12}
!17 = !{!"jnoalias_const", !12}
!18 = !{!19, !19, i64 0}
!19 = !{!"jtbaa_stack", !4, i64 0}
!20 = !{!13}
!21 = !{!15, !11, !16, !17}

; Calls it with a stand-in for Julia's thread state.
@state = global [3 x ptr] [ptr null, ptr null, ptr @state]
define void @julia_fold(ptr %out, ptr %in, i64 %n) {
  call swiftcc void @"julia_fold!_132"(ptr swiftself @state, ptr %out, ptr %in, i64 %n)
  ret void
}
