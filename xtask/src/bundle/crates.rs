//! The dependency graph of the package's library, as cargo resolves and builds it.

use super::cfg::CfgSet;
use super::flatten::{flatten, Role};
use crate::console::Console;
use crate::runner::run_monitored;
use crate::workspace::{load_metadata, Workspace};
use anyhow::{bail, Context, Result};
use cargo_metadata::{Artifact, DependencyKind, Edition, Message, Package, PackageId};
use itertools::Itertools;
use judge::limits::Limits;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::process::Command;

/// Every crate in the graph, by the name of its module in a bundle.
pub struct Crates(BTreeMap<String, Crate>);

pub struct Crate {
    pub name: String,
    /// The heading of the crate in a bundle.
    pub title: String,
    pub cfg_set: CfgSet,
    /// The module name of each dependency, by the name under which this crate imports it.
    pub dependencies: BTreeMap<String, String>,
    pub edition: Edition,
    crate_root: PathBuf,
    /// The package, if it is a third party's, whose license must accompany the source.
    pub package: Option<Package>,
    /// Why the crate cannot be bundled, if it cannot.
    unsupported_reason: Option<&'static str>,
}

impl Crates {
    pub fn load(workspace: &Workspace, console: &Console) -> Result<Crates> {
        let messages = workspace.run_cargo(&["check", "--package=bitsolve", "--lib"], console)?;
        let metadata =
            load_metadata(&workspace.root, &["--filter-platform", &query_host_tuple()?])?;
        let artifacts = collect_library_artifacts(&messages);
        // The package's library sorts first, so it keeps its name. A second version of a crate gets
        // a suffix.
        let mut names: HashMap<&PackageId, String> = HashMap::new();
        for (id, artifact) in
            artifacts.iter().sorted_by_key(|(id, _)| (metadata[id].source.is_some(), *id))
        {
            let mut name = artifact.target.name.replace('-', "_");
            while names.values().contains(&name) {
                name.push('_');
            }
            names.insert(id, name);
        }

        let mut crates = BTreeMap::new();
        for node in &metadata.resolve.as_ref().context("cargo lists no dependencies")?.nodes {
            let Some(artifact) = artifacts.get(&node.id) else { continue };
            let mut library =
                Crate::new(&names[&node.id], &metadata[&node.id], artifact, &messages);
            for dependency in &node.deps {
                let is_normal = dependency
                    .dep_kinds
                    .iter()
                    .any(|kind_info| kind_info.kind == DependencyKind::Normal);
                if let Some(name) = names.get(&dependency.pkg).filter(|_| is_normal) {
                    library.dependencies.insert(dependency.name.clone(), name.clone());
                }
            }
            // The real proconio needs procedural macros, and a newer compiler than judges have.
            if metadata[&node.id].name == "proconio" {
                library.title = "A shim for the crate proconio".to_string();
                library.crate_root = workspace.root.join("xtask/shims/proconio.rs");
                library.package = None;
            }
            crates.insert(library.name.clone(), library);
        }
        Ok(Crates(crates))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn get_crate(&self, name: &str) -> &Crate {
        &self.0[name]
    }

    /// Returns the package's library, whose features and dependencies are also those of each
    /// solution.
    pub fn package(&self) -> &Crate {
        self.get_crate("bitsolve")
    }
}

impl Crate {
    fn new(name: &str, package: &Package, artifact: &Artifact, messages: &[Message]) -> Crate {
        let features = artifact.features.iter().map(|feature| format!("feature={feature:?}"));
        let is_own_package = package.name == "bitsolve";
        let mut library = Crate {
            name: name.to_string(),
            title: format!("Part of the crate {} {}", package.name, package.version),
            cfg_set: CfgSet(features.collect()),
            dependencies: BTreeMap::new(),
            edition: artifact.target.edition,
            crate_root: artifact.target.src_path.clone().into(),
            package: (!is_own_package).then(|| package.clone()),
            unsupported_reason: artifact
                .target
                .is_proc_macro()
                .then_some("it is a procedural macro"),
        };
        for message in messages {
            match message {
                Message::BuildScriptExecuted(script) if script.package_id == package.id => {
                    library.cfg_set.0.extend(script.cfgs.iter().cloned());
                    if !script.linked_libs.is_empty() {
                        library.unsupported_reason = Some("it links code that is not Rust");
                    }
                }
                _ => {}
            }
        }
        library
    }

    /// Returns the crate's files, flattened into one text.
    pub fn read_source(&self) -> Result<String> {
        if let Some(unsupported_reason) = self.unsupported_reason {
            bail!(unsupported_reason);
        }
        let source = flatten(&self.crate_root, Role::Library, &self.cfg_set)?;
        if source.contains("env!(\"OUT_DIR\")") {
            bail!("its build script generates source");
        }
        Ok(source)
    }

    pub fn is_third_party(&self) -> bool {
        self.package.is_some()
    }

    /// Returns the name that `cargo add` takes.
    pub fn package_name(&self) -> &str {
        self.package.as_ref().map_or(&self.name, |package| package.name.as_str())
    }
}

/// Returns the library artifact of each package. A library that a procedural macro also uses is
/// built twice, possibly with different features. The solution's copy is the one that is only
/// checked.
fn collect_library_artifacts(messages: &[Message]) -> HashMap<&PackageId, &Artifact> {
    let mut libraries = HashMap::new();
    for message in messages {
        let Message::CompilerArtifact(artifact) = message else { continue };
        let is_only_checked =
            artifact.filenames.iter().all(|file| file.extension() == Some("rmeta"));
        if is_only_checked || artifact.target.is_proc_macro() {
            libraries.insert(&artifact.package_id, artifact);
        }
    }
    libraries
}

/// Returns the host's target tuple. Without it, cargo would download the dependencies of every
/// platform.
fn query_host_tuple() -> Result<String> {
    let mut rustc = Command::new("rustc");
    rustc.args(["--print", "host-tuple"]);
    Ok(run_monitored(rustc, &[], Limits::UNLIMITED)?.stdout.trim().to_string())
}
