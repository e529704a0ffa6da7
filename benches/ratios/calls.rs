//! Counting draws, state queries and uploads where they reach the driver.

use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, Ordering::Relaxed};

static DRAWS: AtomicU32 = AtomicU32::new(0);
static QUERIES: AtomicU32 = AtomicU32::new(0);
static BYTES: AtomicU32 = AtomicU32::new(0);
/// Draws are counted and not made, so that a frame's time is the effect's own.
pub static DROPS_DRAWS: AtomicBool = AtomicBool::new(false);

/// The draws, blits and clears, the queries, and the bytes put into buffers, since the last call.
pub fn take_counts() -> [u32; 3] {
    [&DRAWS, &QUERIES, &BYTES].map(|count| count.swap(0, Relaxed))
}

type Address = *const c_void;

macro_rules! counted {
    ($($count:ident $(+ $amount:ident)? $name:literal ($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        /// What to call in place of the GL function `name`, which is at `real`.
        pub fn counted(name: &CStr, real: Address) -> Address {
            $(if name == $name {
                static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
                type Function = unsafe extern "system" fn($($kind),*) $(-> $result)?;
                unsafe extern "system" fn count($($argument: $kind),*) $(-> $result)? {
                    $count.fetch_add([$($amount as u32,)? 1][0], Relaxed);
                    if std::ptr::eq(&$count, &DRAWS) && DROPS_DRAWS.load(Relaxed) {
                        return Default::default();
                    }
                    unsafe { std::mem::transmute::<*mut c_void, Function>(REAL.load(Relaxed))($($argument),*) }
                }
                REAL.store(real.cast_mut(), Relaxed);
                return count as Function as Address;
            })*
            real
        }
    };
}

counted! {
    DRAWS c"glDrawArrays"(a: u32, b: i32, c: i32);
    DRAWS c"glDrawArraysInstanced"(a: u32, b: i32, c: i32, d: i32);
    DRAWS c"glDrawElements"(a: u32, b: i32, c: u32, d: Address);
    DRAWS c"glClearBufferfv"(a: u32, b: i32, c: Address);
    DRAWS c"glBlitFramebuffer"(a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: u32, j: u32);
    BYTES + size c"glBufferData"(a: u32, size: isize, c: Address, d: u32);
    QUERIES c"glGetError"() -> u32;
    QUERIES c"glGetIntegerv"(a: u32, b: Address);
    QUERIES c"glGetTexParameteriv"(a: u32, b: u32, c: Address);
    QUERIES c"glGetTexLevelParameteriv"(a: u32, b: i32, c: u32, d: Address);
    QUERIES c"glGetFramebufferAttachmentParameteriv"(a: u32, b: u32, c: u32, d: Address);
    QUERIES c"glCheckFramebufferStatus"(a: u32) -> u32;
    QUERIES c"glIsEnabled"(a: u32) -> u8;
    QUERIES c"glIsTexture"(a: u32) -> u8;
    QUERIES c"glIsFramebuffer"(a: u32) -> u8;
    QUERIES c"glIsProgram"(a: u32) -> u8;
}
