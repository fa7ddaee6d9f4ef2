//! Where a long report is written, which a limit may end at any moment.

use std::io::{Result, Write};

/// Holds text back until the report says that it could be broken off there.
pub trait Outlet: Write {
    /// How many bytes wait to be released.
    fn held(&self) -> usize;

    /// Lets the text so far be printed. If no more comes, `closing` makes it well formed.
    fn release(&mut self, closing: &'static str) -> Result<()>;

    /// Releases the text if there is much of it.
    #[inline]
    fn pause(&mut self, closing: &'static str) -> Result<()> {
        if self.held() < 1 << 13 { Ok(()) } else { self.release(closing) }
    }
}

impl Outlet for Vec<u8> {
    fn held(&self) -> usize {
        0
    }

    fn release(&mut self, _: &'static str) -> Result<()> {
        Ok(())
    }
}

impl<O: Outlet + ?Sized> Outlet for &mut O {
    #[inline]
    fn held(&self) -> usize {
        (**self).held()
    }

    fn release(&mut self, closing: &'static str) -> Result<()> {
        (**self).release(closing)
    }
}
