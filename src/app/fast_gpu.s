# On a Windows laptop with two GPUs, NVIDIA's and AMD's drivers give the faster one to a program
# that exports these. Rust exports nothing from a program by itself.
.section .rdata,"dr"
.balign 4
.globl NvOptimusEnablement
NvOptimusEnablement: .long 1
.globl AmdPowerXpressRequestHighPerformance
AmdPowerXpressRequestHighPerformance: .long 1

.section .drectve,"yn"
.ascii " -export:NvOptimusEnablement,data -export:AmdPowerXpressRequestHighPerformance,data"
.text
