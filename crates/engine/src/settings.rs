//! `ekslint.toml`. Users keep this file, so a key may be added but never changed or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ekslint_facts::spelling::nearest;
use ekslint_facts::version::{self, Version};
use ekslint_files::{LoadError, Store, disk, has_source, normalize, relative};
use globset::{Glob, GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::catalogue;

/// The settings of ekslint. Paths start at the folder of this file.
#[derive(Default, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
#[schemars(title = "ekslint.toml")]
pub struct Settings {
    /// The version of Terraform or OpenTofu to predict, such as "1.9.8". A plan's own version comes first.
    #[schemars(with = "Option<String>")]
    pub terraform_version: Option<ToolVersion>,
    /// Which of the two is used, where the files do not show it.
    pub tool: Option<Tool>,
    /// Globs of files and folders that are neither checked nor reported on.
    #[schemars(with = "Vec<String>")]
    pub exclude: Vec<PathPattern>,
    /// The lowest level that fails a run.
    pub fail_on: Option<FailOn>,
    /// The baseline file.
    pub baseline: Option<PathBuf>,
    /// A level for all of a lint's findings, by the lint's name.
    pub lints: BTreeMap<LintName, Level>,
    /// Roots with their inputs, by name. Such a root is checked once for each of its environments.
    pub environments: BTreeMap<String, Environment>,
    /// Findings to silence by resource address.
    pub ignore: Vec<Ignore>,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    pub text: String,
    /// All of `exclude` as one matcher.
    #[serde(skip)]
    excluded: GlobSet,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    Terraform,
    OpenTofu,
}

impl From<Tool> for version::Tool {
    fn from(tool: Tool) -> version::Tool {
        match tool {
            Tool::Terraform => version::Tool::Terraform,
            Tool::OpenTofu => version::Tool::OpenTofu,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Error,
    Warning,
    Never,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Off,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Environment {
    /// The root module's folder.
    #[schemars(with = "String")]
    pub root: Spanned<PathBuf>,
    /// Variable files, from the root's folder. A later one wins.
    #[serde(default)]
    pub var_files: Vec<PathBuf>,
    /// The value of `terraform.workspace`.
    pub workspace: Option<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    pub lint: LintName,
    /// A resource or module address, which covers all that is inside it. `*` stands for any text.
    #[schemars(with = "String")]
    pub address: Spanned<String>,
    /// A glob of the roots or plan files that it is for. The default is all.
    #[schemars(with = "Option<String>")]
    pub root: Option<PathPattern>,
    /// Why, for the people who read this file.
    #[serde(default, rename = "reason")]
    _reason: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct ToolVersion(pub Version);

impl TryFrom<String> for ToolVersion {
    type Error = String;

    fn try_from(text: String) -> Result<ToolVersion, String> {
        parse_version(&text).map(ToolVersion)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LintName(pub &'static str);

impl<'de> Deserialize<'de> for LintName {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<LintName, D::Error> {
        catalogue::parse_name(&String::deserialize(deserializer)?).map(LintName).map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for LintName {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Lint".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": catalogue::pages().map(|page| page.name).collect::<Vec<_>>() })
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct PathPattern(Glob);

impl TryFrom<String> for PathPattern {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<PathPattern, globset::Error> {
        let glob = text.trim_start_matches("./").trim_matches('/');
        let glob = if glob == "." { "" } else { glob };
        Ok(PathPattern(GlobBuilder::new(glob).literal_separator(true).build()?))
    }
}

impl Settings {
    /// Reads the file that is named, or else the nearest one from `start` up to the top of its repository.
    pub(crate) fn load(named: Option<&Path>, start: &Path, store: &Store) -> Result<Settings, LoadError> {
        let Some(path) = named.map(Path::to_owned).or_else(|| nearest_file(start)) else {
            return Ok(Settings::default());
        };
        let text = store.read(&path)?;
        if store.repository().is_left_through_link(&path) {
            return Err(LoadError::new(&path, "links to a file outside the repository; give that file to --config"));
        }
        let settings: Settings = toml::from_str(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            LoadError::in_text(&path, &text, offset, with_suggestion(error.message()))
        })?;
        let settings =
            Settings { path: disk::real_path(&path), text, excluded: glob_set(&settings.exclude), ..settings };
        let mut seen_roots = BTreeSet::new();
        for environment in settings.environments.values() {
            let root = environment.root.get_ref();
            if seen_roots.insert(root) && !has_source(&settings.real_path_of(root)) {
                let message = "this root is not a folder with Terraform source";
                return Err(LoadError::in_text(&path, &settings.text, environment.root.span().start, message));
            }
        }
        Ok(settings)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The absolute form of a path that the file gives.
    pub(crate) fn path_of(&self, written: &Path) -> PathBuf {
        normalize(&self.folder().join(written))
    }

    fn real_path_of(&self, written: &Path) -> PathBuf {
        disk::real_path(&self.path_of(written))
    }

    /// The declared environments, by the real path of their root.
    pub(crate) fn environments_by_root(&self) -> BTreeMap<PathBuf, Vec<ekslint_discover::Environment>> {
        let mut by_root: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
        for (name, declared) in &self.environments {
            let root = self.real_path_of(declared.root.get_ref());
            // `ekslint init` puts the root's path before a name that several roots use, and a report names the root anyway.
            let prefix = format!("{}/", relative(&root, self.folder()));
            let environment = ekslint_discover::Environment {
                name: name.strip_prefix(&prefix).unwrap_or(name).into(),
                variable_files: declared.var_files.iter().map(|file| root.join(file)).collect(),
                workspace: declared.workspace.clone(),
                is_guess: false,
            };
            by_root.entry(root).or_default().push(environment);
        }
        by_root
    }

    /// What a pattern is matched against: a path and the folders above it, from the folder of this file.
    pub(crate) fn relative_ancestors<'a>(&self, path: &'a Path) -> impl Iterator<Item = &'a Path> + use<'a> {
        path.strip_prefix(self.folder()).into_iter().flat_map(Path::ancestors)
    }

    pub(crate) fn excludes(&self, path: &Path) -> bool {
        !self.excluded.is_empty() && self.relative_ancestors(path).any(|path| self.excluded.is_match(path))
    }
}

/// Patterns too large to compile match nothing, so they hide no finding.
pub fn glob_set<'a>(patterns: impl IntoIterator<Item = &'a PathPattern>) -> GlobSet {
    let globs: Vec<&Glob> = patterns.into_iter().map(|pattern| &pattern.0).collect();
    GlobSet::new(globs).unwrap_or_default()
}

pub fn parse_version(text: &str) -> Result<Version, String> {
    Version::parse(text).ok_or_else(|| "expected a version such as 1.9.8".into())
}

fn nearest_file(start: &Path) -> Option<PathBuf> {
    for folder in start.ancestors() {
        let path = folder.join("ekslint.toml");
        if disk::is_listed(&path) {
            return Some(path);
        }
        if disk::exists(&folder.join(".git")) {
            break;
        }
    }
    None
}

/// serde words a wrong name as "unknown field `a`, expected one of `b`, `c`".
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown ")
        && let Some(wrong) = quoted.next()
        && let Some(near) = nearest(wrong, quoted)
    {
        return format!("`{wrong}` is not known here; did you mean `{near}`?");
    }
    message.trim().replace('\n', "; ")
}
