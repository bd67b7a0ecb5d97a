//! Has the allocator give freed memory back at once, for as long as any kind is being listed.
//!
//! A listing frees pages of many sizes, and holding those for the usual second raises the peak by about 15 MiB. At
//! other times the delay spares reviews their page faults.

use std::ffi::c_long;

use mimalloc::sys::mi_option_purge_delay;
use parking_lot::Mutex;

struct Listings {
    under_way: usize,
    /// The delay to go back to when the last one ends.
    usual_delay: c_long,
}

static LISTINGS: Mutex<Listings> = Mutex::new(Listings { under_way: 0, usual_delay: 0 });

pub struct PromptRelease(());

impl PromptRelease {
    pub fn begin() -> Self {
        let mut listings = LISTINGS.lock();
        if listings.under_way == 0 {
            listings.usual_delay = mimalloc::option_get(mi_option_purge_delay);
            mimalloc::option_set(mi_option_purge_delay, 0);
        }
        listings.under_way += 1;
        Self(())
    }
}

impl Drop for PromptRelease {
    fn drop(&mut self) {
        let mut listings = LISTINGS.lock();
        listings.under_way -= 1;
        if listings.under_way == 0 {
            mimalloc::option_set(mi_option_purge_delay, listings.usual_delay);
        }
    }
}
