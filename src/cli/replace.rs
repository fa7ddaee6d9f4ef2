//! Writes files in one step, so that a failure or a signal never leaves half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::diagnostic::Diagnostic;

pub fn unwritable(path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unwritable-file", format!("cannot write `{}`: {why}", path.display()))
}

/// Where any symbolic links lead, whether or not there is a file there.
pub fn target(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let links = std::iter::successors(Some(path.to_owned()), follow);
    links.take(MOST_LINKS).last().unwrap_or_default()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails if there is a file that the user may not write. A rename alone would not ask.
pub fn check_permission(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(old) if old.permissions().readonly() || !old.is_file() => {
            Err(io::Error::other("it is not a writable file"))
        }
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old)),
    }
}

/// Makes or replaces the file that any links lead to, and keeps its owner and permissions.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let target = target(path);
    let old = check_permission(path)?;
    written_beside(&target, text, old.as_ref())?.persist(&target)?;
    Ok(())
}

/// Fails if the file exists.
pub fn create(path: &Path, text: &str) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    written_beside(path, text, None)?.persist_noclobber(path)?;
    Ok(())
}

fn written_beside(
    path: &Path,
    text: &str,
    old: Option<&fs::Metadata>,
) -> io::Result<NamedTempFile> {
    // Uncaught, the signal for `ulimit -f` would end the process and leave the new file lying.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    let mut new =
        tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but its owner may choose among their groups.
            fchown(new.as_file(), Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(new.as_file(), None, Some(old.gid())))
                .ok();
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(text.as_bytes())?;
    // Only a file that is replaced has anything to lose in a crash.
    old.map_or(Ok(()), |_| new.as_file().sync_all())?;
    Ok(new)
}
