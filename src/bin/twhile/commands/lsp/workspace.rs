//! Decides what each open file is and which rules serve it, and keeps its document until a file that
//! went into it changes.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::rc::Rc;

use lsp_types::{TextDocumentItem, Url, VersionedTextDocumentIdentifier};
use twhile::editor::Document;
use twhile::verify::{Answer, Assignment};
use twhile::{Diagnostic, Shipped, Source};

use super::files::{self, Files, Open};
use super::rules_in;
use crate::project::{self, Project, Served};

#[derive(Default)]
pub struct Workspace {
    pub files: Files,
    /// The open files whose diagnostics are out of date, the one that was edited last first.
    pub stale: VecDeque<String>,
    /// The rules of the files that no `twhile.toml` lists.
    rules: Option<String>,
    documents: HashMap<String, Built>,
    /// Whether they are open or not.
    rule_files: HashMap<String, Built>,
}

#[derive(Clone)]
struct Built {
    document: Rc<Document>,
    /// The files that were read or looked for.
    inputs: Vec<String>,
}

impl Workspace {
    pub fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        let name = files::name(&uri);
        let source = Source::new(&name, text);
        self.files.open.insert(name.clone(), Open { uri, language_id, version, source });
        self.forget(&name);
    }

    pub fn change(&mut self, document: VersionedTextDocumentIdentifier, text: String) {
        let name = files::name(&document.uri);
        if let Some(open) = self.files.open.get_mut(&name) {
            (open.version, open.source) = (document.version, Source::new(&name, text));
            self.forget(&name);
        }
    }

    pub fn close(&mut self, uri: &Url) {
        let name = files::name(uri);
        self.files.open.remove(&name);
        self.forget(&name);
    }

    pub fn set_rules(&mut self, rules: Option<String>) {
        if self.rules != rules {
            self.rules = rules;
            self.documents.clear();
            self.stale = self.files.open.keys().cloned().collect();
        }
    }

    /// Takes note of the changes on disk.
    pub fn poll(&mut self) {
        self.files.changed().iter().for_each(|name| self.forget(name));
    }

    /// Drops all that was made from a file.
    fn forget(&mut self, name: &str) {
        let is_outdated =
            |_: &String, built: &mut Built| built.inputs.iter().any(|input| input == name);
        self.rule_files.retain(|key, built| !is_outdated(key, built));
        let outdated = self.documents.extract_if(is_outdated).map(|(name, _)| name);
        self.stale.extend(outdated);
        self.stale.retain(|own| own != name);
        if self.files.open.contains_key(name) {
            self.stale.push_front(name.to_owned());
        }
    }

    /// The document of a file, if that is open.
    pub fn document(&mut self, name: &str) -> Option<Rc<Document>> {
        if !self.documents.contains_key(name) {
            let Open { source, language_id, .. } = self.files.open.get(name)?;
            let (source, language_id, mut inputs) =
                (source.clone(), language_id.clone(), vec![name.to_owned()]);
            let document = self.build(&source, &language_id, &mut inputs);
            let document =
                document.unwrap_or_else(|fault| Rc::new(Document::unread(source, Some(fault))));
            self.documents.insert(name.to_owned(), Built { document, inputs });
        }
        Some(self.documents[name].document.clone())
    }

    /// The documents that may share a name with this one: those that are open, the rule files that
    /// it is read by, and those beside them that extend another.
    pub fn related(&mut self, document: &Document) -> Vec<Rc<Document>> {
        let own = document.rule_files().iter().map(|file| Path::new(file.name()));
        let own = Vec::from_iter(own.filter(|path| path.is_absolute()));
        let beside =
            own.iter().filter_map(|path| path.parent()?.read_dir().ok()).flatten().flatten();
        let beside = beside.map(|entry| entry.path()).filter(|path| has_extension(path, "rules"));
        let name = |path: &Path| path.to_string_lossy().into_owned();
        let mut names = Vec::from_iter(beside.map(|path| name(&path)));
        names
            .retain(|name| self.files.read(name).is_ok_and(|file| file.text().contains("extends")));
        names.extend(own.into_iter().map(name));
        let open = Vec::from_iter(self.files.open.keys().cloned());
        let mut related = Vec::from_iter(open.iter().filter_map(|name| self.document(name)));
        related.extend(names.iter().filter_map(|name| self.rule_file(name, &mut Vec::new()).ok()));
        related.sort_by(|one, other| one.source().name().cmp(other.source().name()));
        related.dedup_by(|one, other| one.source().name() == other.source().name());
        related
    }

    fn build(
        &mut self,
        source: &Source,
        language_id: &str,
        inputs: &mut Vec<String>,
    ) -> Result<Rc<Document>, Diagnostic> {
        let path = Path::new(source.name());
        let refuse =
            |reason| Diagnostic::error("rules", source, source.line(1).unwrap_or_default(), reason);
        if has_extension(path, "rules") || language_id == "twhile-rules" {
            return self.rule_file(source.name(), inputs).map_err(refuse);
        }
        let project = self.project(path, inputs).transpose()?;
        if path.ends_with(project::FILE) {
            let fault = project.and_then(|project| project.missing());
            return Ok(Rc::new(Document::unread(source.clone(), fault)));
        }
        let served = project.map(|project| project.serving(path)).transpose()?.flatten();
        let is_derivation = has_extension(path, "deriv") || language_id == "twhile-derivation";
        let Served { rules, is_derivation } = match (served, self.rules.clone()) {
            (Some(served), _) => served,
            (None, Some(rules)) => Served { rules, is_derivation },
            (None, None) if is_derivation => {
                let named =
                    Assignment::default().language_for(&Answer::read(source)).map(str::to_owned);
                let unknown = || {
                    refuse(format!(
                        "its language is not shipped, so list it in a {}",
                        project::FILE
                    ))
                };
                Served { rules: named.map_err(|_| unknown())?, is_derivation }
            }
            (None, None) => Served {
                rules: Shipped::for_file(path).unwrap_or_default().name.to_owned(),
                is_derivation,
            },
        };
        let rules = self.rule_file(&rules, inputs).map_err(refuse)?;
        let read = if is_derivation { Document::derivation } else { Document::program };
        Ok(Rc::new(read(&rules, source.clone())))
    }

    fn project(
        &mut self,
        path: &Path,
        inputs: &mut Vec<String>,
    ) -> Option<Result<Project, Diagnostic>> {
        let read = |path: &Path| {
            inputs.push(path.to_string_lossy().into_owned());
            self.files.read(&path.to_string_lossy()).ok()
        };
        let project = Project::find(path.parent().filter(|folder| folder.is_absolute())?, read)?;
        // A rule file that is missing may yet be made.
        for path in project.iter().flat_map(Project::paths).filter(|path| !path.is_file()) {
            inputs.push(path.to_string_lossy().into_owned());
            self.files.watch(&path.to_string_lossy());
        }
        Some(project)
    }

    /// A shipped language or a rule file. Adds the files that go into it to `outer`.
    fn rule_file(&mut self, name: &str, outer: &mut Vec<String>) -> Result<Rc<Document>, String> {
        outer.push(name.to_owned());
        if !self.rule_files.contains_key(name) {
            let source = Shipped::named(name)
                .map_or_else(|| self.files.read(name), |own| Ok(own.source()))?;
            let mut inputs = vec![name.to_owned()];
            let document = Document::rule_file(source, &mut |name, from| {
                let path = rules_in(Path::new(from.name()).parent().unwrap_or(Path::new("")), name);
                inputs.push(path.clone());
                let hinted = |reason| {
                    Shipped::hint(name)
                        .into_iter()
                        .fold(reason, |reason, hint| format!("{reason}; {hint}"))
                };
                self.files.read(&path).map_err(hinted)
            });
            self.rule_files.insert(name.to_owned(), Built { document: Rc::new(document), inputs });
        }
        let Built { document, inputs } = self.rule_files[name].clone();
        outer.extend(inputs);
        Ok(document)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
