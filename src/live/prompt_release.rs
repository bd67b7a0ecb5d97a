//! Has the allocator give freed memory back at once, for as long as any kind is being listed.
//!
//! A listing frees pages of many sizes, and holding those for the usual second raises the peak by about 15 MiB. At
//! other times the delay spares reviews their page faults.

use std::ffi::c_long;

use mimalloc::sys::mi_option_purge_delay;
use parking_lot::Mutex;

/// How many listings are under way, and the delay to go back to.
static LISTINGS: Mutex<(usize, c_long)> = Mutex::new((0, 0));

pub struct PromptRelease(());

impl PromptRelease {
    pub fn begin() -> Self {
        let (count, usual_delay) = &mut *LISTINGS.lock();
        if *count == 0 {
            *usual_delay = mimalloc::option_get(mi_option_purge_delay);
            mimalloc::option_set(mi_option_purge_delay, 0);
        }
        *count += 1;
        Self(())
    }
}

impl Drop for PromptRelease {
    fn drop(&mut self) {
        let (count, usual_delay) = &mut *LISTINGS.lock();
        *count -= 1;
        if *count == 0 {
            mimalloc::option_set(mi_option_purge_delay, *usual_delay);
        }
    }
}
