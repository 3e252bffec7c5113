; ModuleID = 'old_text.cpp'
source_filename = "old_text.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Shape = type { i32 (...)** }

$_ZNK5Shape5sidesEv = comdat any

$_ZTV5Shape = comdat any

@_ZTV5Shape = linkonce_odr dso_local unnamed_addr constant { [3 x i8*] } { [3 x i8*] [i8* null, i8* null, i8* bitcast (i64 (%struct.Shape*)* @_ZNK5Shape5sidesEv to i8*)] }, comdat, align 8
@shape = dso_local global { i8** } { i8** getelementptr inbounds ({ [3 x i8*] }, { [3 x i8*] }* @_ZTV5Shape, i32 0, inrange i32 0, i32 2) }, align 8
@block = dso_local global [64 x i8] zeroinitializer, align 64
@.str = private unnamed_addr constant [41 x i8] c"inrange i32 x86_mmx zext (i1 true to i8)\00", align 1

; Function Attrs: mustprogress nofree norecurse nosync nounwind readnone uwtable willreturn
define dso_local i8* @words() local_unnamed_addr #0 {
  ret i8* getelementptr inbounds ([41 x i8], [41 x i8]* @.str, i64 0, i64 0)
}

; Function Attrs: mustprogress nounwind uwtable
define dso_local i64 @virtual_call() local_unnamed_addr #1 {
  %1 = alloca %struct.Shape*, align 8
  %2 = bitcast %struct.Shape** %1 to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* nonnull %2)
  store volatile %struct.Shape* bitcast ({ i8** }* @shape to %struct.Shape*), %struct.Shape** %1, align 8, !tbaa !4
  %3 = load volatile %struct.Shape*, %struct.Shape** %1, align 8, !tbaa !4
  %4 = bitcast %struct.Shape* %3 to i64 (%struct.Shape*)***
  %5 = load i64 (%struct.Shape*)**, i64 (%struct.Shape*)*** %4, align 8, !tbaa !8
  %6 = load i64 (%struct.Shape*)*, i64 (%struct.Shape*)** %5, align 8
  %7 = call noundef i64 %6(%struct.Shape* noundef nonnull align 8 dereferenceable(8) %3) #6
  %8 = bitcast %struct.Shape** %1 to i8*
  call void @llvm.lifetime.end.p0i8(i64 8, i8* nonnull %8)
  ret i64 %7
}

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #2

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #2

; Function Attrs: mustprogress nofree norecurse nosync nounwind readnone uwtable willreturn
define dso_local i64 @address() local_unnamed_addr #0 {
  ret i64 ptrtoint ([64 x i8]* @block to i64)
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind readnone uwtable willreturn
define dso_local i64 @low_bits() local_unnamed_addr #0 {
  ret i64 and (i64 ptrtoint (i8* getelementptr inbounds ([64 x i8], [64 x i8]* @block, i64 0, i64 5) to i64), i64 4095)
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind readnone uwtable willreturn
define dso_local i64 @arithmetic() local_unnamed_addr #0 {
  ret i64 sdiv (i64 mul (i64 ptrtoint ([64 x i8]* @block to i64), i64 3), i64 7)
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind readonly uwtable willreturn
define dso_local i64 @nested() local_unnamed_addr #3 {
  %1 = load i8, i8* inttoptr (i64 and (i64 ptrtoint (i8* getelementptr inbounds ([64 x i8], [64 x i8]* @block, i64 0, i64 9) to i64), i64 -64) to i8*), align 64, !tbaa !10
  %2 = sext i8 %1 to i64
  %3 = add nsw i64 %2, 1
  ret i64 %3
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind readnone uwtable willreturn
define dso_local i64 @in_a_phi(i64 noundef %0) local_unnamed_addr #0 {
  %2 = icmp sgt i64 %0, 0
  br i1 %2, label %5, label %3

3:                                                ; preds = %5, %1
  %4 = phi i64 [ ashr (i64 ptrtoint ([64 x i8]* @block to i64), i64 28), %1 ], [ %9, %5 ]
  ret i64 %4

5:                                                ; preds = %1, %5
  %6 = phi i64 [ %10, %5 ], [ 0, %1 ]
  %7 = phi i64 [ %9, %5 ], [ ashr (i64 ptrtoint ([64 x i8]* @block to i64), i64 28), %1 ]
  %8 = mul nsw i64 %7, %7
  %9 = add nuw nsw i64 %8, %6
  %10 = add nuw nsw i64 %6, 1
  %11 = icmp eq i64 %10, %0
  br i1 %11, label %3, label %5, !llvm.loop !11
}

; Function Attrs: mustprogress nounwind uwtable
define dso_local i64 @asm_goto(i64 noundef %0) #1 {
  callbr void asm sideeffect "test $0, $0; jnz ${1:l}", "r,i,~{cc},~{dirflag},~{fpsr},~{flags}"(i64 %0, i8* blockaddress(@asm_goto, %2)) #6
          to label %3 [label %2], !srcloc !14

2:                                                ; preds = %1
  br label %3

3:                                                ; preds = %1, %2
  %4 = phi i64 [ 20, %2 ], [ 10, %1 ]
  ret i64 %4
}

; Function Attrs: mustprogress nounwind uwtable
define dso_local i64 @mmx(i64 noundef %0) local_unnamed_addr #4 {
  %2 = bitcast i64 %0 to x86_mmx
  %3 = call x86_mmx @llvm.x86.mmx.padd.b(x86_mmx %2, x86_mmx %2) #6
  %4 = bitcast x86_mmx %3 to i64
  call void @llvm.x86.mmx.emms() #6
  ret i64 %4
}

; Function Attrs: mustprogress nounwind uwtable
define linkonce_odr dso_local noundef i64 @_ZNK5Shape5sidesEv(%struct.Shape* noundef nonnull align 8 dereferenceable(8) %0) unnamed_addr #1 comdat align 2 {
  ret i64 3
}

; Function Attrs: nofree nosync nounwind readnone
declare x86_mmx @llvm.x86.mmx.padd.b(x86_mmx, x86_mmx) #5

; Function Attrs: nounwind
declare void @llvm.x86.mmx.emms() #6

attributes #0 = { mustprogress nofree norecurse nosync nounwind readnone uwtable willreturn "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { argmemonly mustprogress nofree nosync nounwind willreturn }
attributes #3 = { mustprogress nofree norecurse nosync nounwind readonly uwtable willreturn "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="64" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nofree nosync nounwind readnone }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 1}
!4 = !{!5, !5, i64 0}
!5 = !{!"any pointer", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"vtable pointer", !7, i64 0}
!10 = !{!6, !6, i64 0}
!11 = distinct !{!11, !12, !13}
!12 = !{!"llvm.loop.mustprogress"}
!13 = !{!"llvm.loop.unroll.disable"}
!14 = !{i64 693}
