//! What a run could not check.

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Gap {
    pub kind: GapKind,
    /// A variable's name, an address or a file's name.
    pub subject: String,
    /// Why, where the kind does not say enough. It must hold no secret.
    pub cause: Option<String>,
}

impl Gap {
    pub fn new(kind: GapKind, subject: impl ToString) -> Gap {
        Gap { kind, subject: subject.to_string(), cause: None }
    }

    pub fn because(self, cause: impl Into<String>) -> Gap {
        Gap { cause: Some(cause.into()), ..self }
    }
}

/// In the order in which a report lists them: the quickest remedy first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum GapKind {
    ModuleNotInstalled,
    ModuleStale,
    ModuleUnavailable,
    ModuleAbsent,
    UndecidedSource,
    UnsetVariable,
    VariableInUnloadedFile,
    EnvironmentVariable,
    TerragruntInput,
    UncalledModule,
    Workspace,
    UnreadFile,
    UndecidedInstances,
    UnknownFunction,
    UndecidedValue,
    EncryptedFile,
    Undeclared,
    TargetedPlan,
    StalePlan,
    PlanFile,
    NoProviderSchema,
}

impl GapKind {
    /// `--strict` is older than the checks of providers' schemas, and a run that passed it must still pass.
    pub fn fails_strict_run(self) -> bool {
        self != GapKind::NoProviderSchema
    }

    /// What its subjects have in common, as a plural.
    pub fn description(self) -> &'static str {
        match self {
            GapKind::ModuleNotInstalled => "modules that are not installed",
            GapKind::ModuleStale => "modules whose installed copy does not match the call",
            GapKind::ModuleUnavailable => "modules that could not be downloaded",
            GapKind::ModuleAbsent => "local modules whose folder is missing or empty",
            GapKind::UndecidedSource => "Terragrunt units whose module cannot be told",
            GapKind::EnvironmentVariable => "environment variables that are not set, or that may hold a secret",
            GapKind::UnsetVariable => "variables with no value",
            GapKind::VariableInUnloadedFile => "variables set in a file that was not loaded",
            GapKind::TerragruntInput => "variables that Terragrunt may set",
            GapKind::UncalledModule => "inputs of modules that no root calls",
            GapKind::Workspace => "values that depend on the workspace",
            GapKind::UnreadFile => "files that are missing, encrypted or outside the repository",
            GapKind::UndecidedInstances => "blocks whose instances depend on live data",
            GapKind::UnknownFunction => "functions that cannot be predicted",
            GapKind::UndecidedValue => "values that a lint needed and only a plan has",
            GapKind::EncryptedFile => "variables that an encrypted file may set",
            GapKind::Undeclared => "names that no file declares",
            GapKind::TargetedPlan => "resources that a targeted or refresh-only plan leaves out",
            GapKind::StalePlan => "blocks in which the source and the plan differ",
            GapKind::PlanFile => "the changes and variables in plan files, of which only the source can be read",
            GapKind::NoProviderSchema => "the arguments of providers with no built-in schema",
        }
    }

    /// What would decide it.
    pub fn remedy(self) -> &'static str {
        match self {
            GapKind::ModuleNotInstalled | GapKind::ModuleStale => "add --fetch, or run `terraform init`",
            GapKind::ModuleUnavailable => "mend that, or run `terraform init`",
            GapKind::ModuleAbsent => "check out or generate the folder",
            GapKind::UndecidedSource => "supply what the source depends on, or check the unit's plan",
            GapKind::EnvironmentVariable => "set them, or check the unit's plan",
            GapKind::UnsetVariable => "pass --var or --var-file",
            GapKind::VariableInUnloadedFile => "pass --var-file, or name environments in ekslint.toml",
            GapKind::TerragruntInput => "check the plans from `terragrunt run --all plan --json-out-dir`",
            GapKind::UncalledModule => "check a root that calls the module",
            GapKind::Workspace => "set TF_WORKSPACE, or name environments in ekslint.toml",
            GapKind::UnreadFile => "generate or unlock them, or pass a plan with --plan",
            GapKind::UndecidedInstances | GapKind::UnknownFunction | GapKind::UndecidedValue => {
                "pass a plan with --plan"
            }
            GapKind::EncryptedFile => "run `git-crypt unlock`",
            GapKind::Undeclared => "generate the files that declare them, or run `terraform validate`",
            GapKind::TargetedPlan => "plan without -target or -refresh-only",
            GapKind::StalePlan => "plan again from this source",
            GapKind::PlanFile => "also pass the output of `terraform show -json` with --plan",
            GapKind::NoProviderSchema => "pass the output of `terraform providers schema -json` with --provider-schema",
        }
    }
}
