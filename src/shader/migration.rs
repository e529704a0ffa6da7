//! Folders from release 0.1.0, whose `init` wrote every pass.
//!
//! A pass that is still as that release wrote it is no edit, and gives way to the built-in one.
//! Otherwise it would hide the looks, and every later fix.

/// FNV-1a of each such file, less any carriage returns.
const FIRST_RELEASE: [u64; 17] = [
    0x589dff118732946c,
    0xf46aa7e6f791ddd2,
    0xfdc92af8b000005a,
    0x8c53722085c32f6a,
    0x1c8a160a7bfe53da,
    0x3f2987dc5276bf2e,
    0xad096ff52ba8cac7,
    0xb80c99cce3cf789e,
    0xa095e7f2c328f479,
    0x41d754cb60a56cb8,
    0xf0a4d82c03fba971,
    0x163a8c483876671b,
    0xac766e07d24b4f63,
    0xcdb7f22655ba37cb,
    0xd62a92e47a805436,
    0xb8c4324fa53649c9,
    0x107d1cf67987c226,
];

pub fn is_from_first_release(text: &str) -> bool {
    let bytes = text.bytes().filter(|&byte| byte != b'\r');
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    FIRST_RELEASE.contains(&hash)
}
