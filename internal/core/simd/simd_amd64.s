#include "textflag.h"

// MATCH leaves in r a bit for each of sixteen bytes that is the mark or LF.
#define MATCH(offset, r) \
	MOVOU    offset(SI)(R8*1), X2; \
	MOVO     X2, X3;               \
	PCMPEQB  X0, X2;               \
	PCMPEQB  X1, X3;               \
	POR      X3, X2;               \
	PMOVMSKB X2, r

// TAKE stores the place of the lowest bit of AX and clears it. An old processor
// runs TZCNT as BSF, which differs only for zero, when the place is not used.
#define TAKE(offset) \
	TZCNTQ AX, BX;         \
	LEAQ   -1(AX), CX;     \
	ADDL   R8, BX;         \
	ANDQ   CX, AX;         \
	MOVL   BX, offset(DI)

// func findMarksSSE2(marks []uint32, text []byte, mark byte) int
TEXT ·findMarksSSE2(SB), NOSPLIT, $0-64
	MOVQ    marks_base+0(FP), DI
	MOVQ    text_base+24(FP), SI
	MOVQ    text_len+32(FP), R9
	MOVBQZX mark+48(FP), AX
	IMUL3L  $0x01010101, AX, AX
	MOVQ    AX, X0
	PSHUFD  $0, X0, X0
	MOVL    $0x0a0a0a0a, AX
	MOVQ    AX, X1
	PSHUFD  $0, X1, X1
	XORQ    R8, R8
	JMP     more

block:
	MATCH(0, AX)
	MATCH(16, BX)
	MATCH(32, CX)
	MATCH(48, DX)
	SHLQ    $16, BX
	SHLQ    $32, CX
	SHLQ    $48, DX
	ORQ     BX, AX
	ORQ     DX, CX
	ORQ     CX, AX
	POPCNTQ AX, DX
	LEAQ    (DI)(DX*4), DX

eight:
	TAKE(0)
	TAKE(4)
	TAKE(8)
	TAKE(12)
	TAKE(16)
	TAKE(20)
	TAKE(24)
	TAKE(28)
	ADDQ $32, DI
	CMPQ DI, DX
	JB   eight
	MOVQ DX, DI
	ADDQ $64, R8

more:
	CMPQ R8, R9
	JB   block
	SUBQ marks_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+56(FP)
	RET

// func Prefetch(a, b, c, d *byte)
TEXT ·Prefetch(SB), NOSPLIT, $0-32
	MOVQ       a+0(FP), AX
	MOVQ       b+8(FP), BX
	MOVQ       c+16(FP), CX
	MOVQ       d+24(FP), DX
	PREFETCHT0 (AX)
	PREFETCHT0 (BX)
	PREFETCHT0 (CX)
	PREFETCHT0 (DX)
	RET
