//! Pod identity associations that miss the account of the chart which they are meant for.

use ekslint_model::{At, Deployment, Finding};
use ekslint_views::kubernetes::{ASSOCIATION, HELM_RELEASE, Maker, ServiceAccount};

use super::account_roles::{AccountRoles, naming_of};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    if deployment.resources(ASSOCIATION).next().is_none() || deployment.resources(HELM_RELEASE).next().is_none() {
        return Vec::new();
    }
    let accounts = AccountRoles::new(deployment);
    accounts.accounts.iter().filter_map(|account| finding(&accounts, account)).collect()
}

fn finding(accounts: &AccountRoles, account: &ServiceAccount) -> Option<Finding> {
    let (Maker::Chart(chart) | Maker::BorrowingChart(chart)) = account.maker else { return None };
    let association = accounts.misdirected_association(account, chart)?;
    if !accounts.lacks_role(account) {
        return None;
    }
    let mut at = At::resource(association.resource);
    let mut remedies = Vec::new();
    let mut account_at = At::resource(account.resource);
    if !association.account.is_same_as(&account.name) {
        at = at.value(&association.account);
        account_at = naming_of(account);
        remedies.push(format!("service_account = {}", account.name));
    }
    if !association.namespace.is_same_as(&account.namespace) {
        at = at.value(&association.namespace);
        account_at = account_at.value(&account.namespace);
        remedies.push(format!("namespace = {}", account.namespace));
    }
    let associated = association.qualified_name();
    let running = account.qualified_name();
    let finding = Finding::warning(
        at,
        format!("a pod identity association is for {associated}, but {} runs as {running}", chart.name),
    )
    .related(account_at, format!("the release runs as {running}"))
    .help(format!("set {} in the association, or give the release that account", remedies.join(" and ")));
    Some(finding)
}
