//! The texts that the server reads: the editor's if a file is open, and else the disk's.
//!
//! Invariant: a file goes by one name, its absolute path, which is also that of its source.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use lsp_types::Url;
use tempfile::TempDir;
use twhile::{Shipped, Source};

use crate::input;
use crate::project::absolute;

#[derive(Default)]
pub struct Files {
    pub open: BTreeMap<String, Open>,
    /// Each file that was looked for on disk, as it was then.
    stamps: HashMap<String, Stamp>,
    /// Holds a copy of each shipped rule file that the editor is sent to.
    copies: OnceCell<Option<TempDir>>,
}

/// A document that the editor has open.
pub struct Open {
    pub uri: Url,
    pub language_id: String,
    pub version: i32,
    pub source: Source,
}

/// A file's time of change and its length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

/// The name of a document. One that is no file goes by its URI.
pub fn name(uri: &Url) -> String {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
    path.map_or(uri.to_string(), |path| absolute(&path).to_string_lossy().into_owned())
}

fn stamp(name: &str) -> Stamp {
    let metadata = fs::metadata(name).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Files {
    /// A file's text, or why it cannot be read.
    pub fn read(&mut self, name: &str) -> Result<Source, String> {
        self.watch(name);
        let path = Path::new(name);
        match self.open.get(name) {
            Some(open) => Ok(open.source.clone()),
            // Reading a pipe or a device may never end.
            None if path.exists() && !path.is_file() => Err(format!("`{name}` is not a file")),
            None => input::read(path),
        }
    }

    /// Has [`Files::changed`] look at a file from now on.
    pub fn watch(&mut self, name: &str) {
        self.stamps.entry(name.to_owned()).or_insert_with(|| stamp(name));
    }

    /// The files that have changed on disk since they were last looked at.
    pub fn changed(&mut self) -> Vec<String> {
        let changed = self.stamps.iter_mut().filter_map(|(name, known)| {
            let now = stamp(name);
            (std::mem::replace(known, now) != now).then(|| name.clone())
        });
        changed.collect()
    }

    /// Where the editor can open the source with this name.
    pub fn uri(&self, name: &str) -> Option<Url> {
        let known = self.open.get(name).map(|open| open.uri.clone());
        known.or_else(|| Url::from_file_path(name).ok()).or_else(|| self.copy(name))
    }

    fn copy(&self, name: &str) -> Option<Url> {
        let shipped = Shipped::named(name.strip_suffix(".rules")?)?;
        let folder = self.copies.get_or_init(|| TempDir::with_prefix("twhile-").ok()).as_ref()?;
        let path = folder.path().join(name);
        if !path.exists() {
            fs::write(&path, shipped.text).ok()?;
            // Editing the copy would change nothing.
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        Url::from_file_path(path).ok()
    }
}
