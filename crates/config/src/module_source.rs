//! The `source` of a module call.

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ModuleSource {
    /// A path from the calling module's folder.
    Local(String),
    Registry {
        /// `namespace/name/provider` in lower case, with the host first unless it is a public registry.
        package: String,
        /// The folder after `//`, or empty.
        folder: String,
    },
    /// A repository or an archive.
    Remote {
        /// The host and path in lower case, without the scheme, the user or `.git`.
        package: String,
        folder: String,
        /// The value of `?ref=`.
        reference: Option<String>,
        is_git: bool,
    },
}

impl ModuleSource {
    pub fn parse(text: &str) -> ModuleSource {
        if ["./", "../", ".\\", "..\\"].iter().any(|start| text.starts_with(start)) {
            return ModuleSource::Local(text.replace('\\', "/"));
        }
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let without_getter = address.split_once("::").map_or(address, |(_, rest)| rest);
        let without_scheme = without_getter.split_once("://").map_or(without_getter, |(_, rest)| rest);
        let (package, folder) = without_scheme.split_once("//").unwrap_or((without_scheme, ""));
        let (package, folder) = (package.to_lowercase(), folder.trim_matches('/').to_owned());
        let is_git = ["git::", "git@", "github.com/", "bitbucket.org/"].iter().any(|start| text.starts_with(start));
        let slashes = package.matches('/').count();
        if !is_git && without_scheme == address && !address.starts_with('/') && (slashes == 2 || slashes == 3) {
            let package =
                package.trim_start_matches("registry.terraform.io/").trim_start_matches("registry.opentofu.org/");
            return ModuleSource::Registry { package: package.to_owned(), folder };
        }
        let package = package.rsplit('@').next().unwrap_or_default().replace(':', "/");
        // `github.com/owner/repository/folder` needs no double slash.
        let (package, folder) = match package.match_indices('/').nth(2) {
            Some((at, _)) if text.starts_with("github.com/") && folder.is_empty() => {
                (package[..at].to_owned(), package[at + 1..].to_owned())
            }
            _ => (package, folder),
        };
        let reference = query.split('&').find_map(|pair| pair.strip_prefix("ref="));
        let reference = reference.map(|name| name.split("//").next().unwrap_or(name).replace("%2F", "/"));
        ModuleSource::Remote { package: package.trim_end_matches(".git").to_owned(), folder, reference, is_git }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_source_are_equal() {
        for (written, recorded) in [
            (
                "terraform-aws-modules/eks/aws//modules/a",
                "registry.terraform.io/terraform-aws-modules/eks/aws//modules/a",
            ),
            ("github.com/o/r?ref=v1", "git::https://github.com/o/r.git?ref=v1"),
            ("github.com/o/r/sub?ref=v1", "git::https://github.com/o/r.git//sub?ref=v1"),
            ("git@github.com:o/r.git//sub?ref=a/b", "git::ssh://git@github.com/o/r.git//sub?ref=a%2Fb"),
        ] {
            assert_eq!(ModuleSource::parse(written), ModuleSource::parse(recorded));
        }
        assert_ne!(ModuleSource::parse("github.com/o/r?ref=v1"), ModuleSource::parse("github.com/o/r?ref=v2"));
    }
}
