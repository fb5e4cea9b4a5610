//! The part of the settings that says who may do what, checked and compiled. A reload replaces it whole.

use super::caller::PERSON;
use super::confirm::ConfirmRule;
use super::hosts::{HostList, Place};
use super::one_time::OneTimeCodes;
use super::redact::Redactor;
use crate::settings::{CallerSettings, ConfirmSettings, Limits, NetworkSettings, SecretSettings, Settings};
use crate::store::OPERATOR;
use agent_spi::{AGENT_ID, did_you_mean};
use anyhow::{Context, anyhow, bail, ensure};
use regex::{Regex, RegexBuilder};
use secrecy::{ExposeSecret, SecretString};
use std::collections::{BTreeMap, BTreeSet};
use std::{net::IpAddr, path::PathBuf, time::Duration};

/// The names that rules may use.
pub struct OpNames {
    pub all: Vec<&'static str>,
    /// Those that a confirm rule can hold.
    pub actions: Vec<&'static str>,
}

#[derive(Clone)]
pub struct Rules {
    pub allow: HostList,
    pub deny: HostList,
    pub gate: HostList,
    pub ops: BTreeSet<&'static str>,
    pub allow_evaluate: bool,
    pub confirm: Vec<ConfirmRule>,
    pub callers: BTreeMap<String, CallerRules>,
    pub secrets: BTreeMap<String, Secret>,
    pub redactor: Redactor,
    pub network: NetworkSettings,
    pub no_proxy: HostList,
    pub pace: Vec<(HostList, Duration)>,
    pub limits: Limits,
    /// The folders that a flow may deliver to.
    pub deliver: BTreeMap<String, PathBuf>,
}

#[derive(Clone)]
pub struct CallerRules {
    pub token: SecretString,
    pub ops: BTreeSet<&'static str>,
    pub domains: Option<HostList>,
    pub approver: bool,
}

#[derive(Clone)]
pub struct Secret {
    /// With a user, it also answers login prompts.
    pub user: Option<String>,
    pub value: SecretString,
    /// The value is their key, and it is a code that is typed.
    pub codes: Option<OneTimeCodes>,
    pub domains: HostList,
    /// As the settings have them.
    pub written_domains: Vec<String>,
}

fn hosts<'a>(entries: impl IntoIterator<Item = &'a String>, key: &str) -> anyhow::Result<HostList> {
    HostList::parse(entries).map_err(|why| anyhow!("{key}: {why}"))
}

/// The ops that a list names. `extract.*` names all that begin so. A misspelt one would deny nothing, so it is an error.
fn ops<'a>(
    entries: impl IntoIterator<Item = &'a String>,
    known: &[&'static str],
    key: &str,
) -> anyhow::Result<BTreeSet<&'static str>> {
    let mut named = BTreeSet::new();
    for entry in entries {
        let fits = |op: &&str| entry.strip_suffix('*').map_or(op == entry, |start| op.starts_with(start));
        ensure!(
            known.iter().any(fits),
            "{key}: {entry:?} is no op that can stand here{}",
            did_you_mean(entry, known.iter().copied())
        );
        named.extend(known.iter().copied().filter(fits));
    }
    Ok(named)
}

fn caller(id: &str, settings: &CallerSettings, names: &OpNames) -> anyhow::Result<CallerRules> {
    let key = format!("[callers.{id:?}]");
    ensure!(![OPERATOR, PERSON, AGENT_ID].contains(&id), "{key}: that name is the node's own; choose another");
    ensure!(
        !id.is_empty() && !id.contains(['/', '+', '#']) && !id.contains(char::is_control),
        "{key}: a caller's name is part of a topic, so it has no /, + or #"
    );
    let token = settings
        .token
        .clone()
        .filter(|token| !token.expose_secret().is_empty())
        .with_context(|| format!("{key} needs a token"))?;
    let domains = settings.domains.as_ref().map(|domains| hosts(domains, &key)).transpose()?;
    Ok(CallerRules { token, ops: ops(&settings.ops, &names.all, &key)?, domains, approver: settings.approver })
}

fn secret(name: &str, settings: &SecretSettings) -> anyhow::Result<Secret> {
    let key = format!("[secrets.{name}]");
    let value = match (&settings.env, &settings.file) {
        (Some(name), None) => std::env::var(name).map_err(|_| anyhow!("{key}: the variable {name} is not set"))?,
        (None, Some(file)) => {
            let text =
                std::fs::read_to_string(file).with_context(|| format!("{key}: {} cannot be read", file.display()))?;
            text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned()
        }
        _ => bail!("{key} needs either env or file"),
    };
    ensure!((1..=8192).contains(&value.trim().len()), "{key}: the secret must have 1 to 8192 bytes");
    ensure!(!settings.domains.is_empty(), "{key} needs domains: the sites that it may be typed into");
    ensure!(!settings.totp || settings.user.is_none(), "{key}: totp answers no login prompt, so it takes no user");
    let no_key = || anyhow!("{key}: with totp, the secret must be a key in base 32 or an otpauth:// URL");
    let codes = settings.totp.then(|| OneTimeCodes::new(&value).ok_or_else(no_key)).transpose()?;
    Ok(Secret {
        user: settings.user.clone(),
        value: value.into(),
        codes,
        domains: hosts(&settings.domains, &key)?,
        written_domains: settings.domains.clone(),
    })
}

fn confirm(rule: &ConfirmSettings, names: &OpNames) -> anyhow::Result<ConfirmRule> {
    let key = "[policy] confirm";
    let name = rule
        .name
        .as_deref()
        .map(|name| RegexBuilder::new(name).case_insensitive(true).build())
        .transpose()
        .context(key)?;
    let host = rule.host.as_ref().map(|host| hosts([host], key)).transpose()?;
    Ok(ConfirmRule::new(ops([&rule.op], &names.actions, key)?, name, host))
}

impl Rules {
    /// The user and password that answer the login prompt of a site, or of the company proxy.
    pub fn login_for(&self, origin: &str) -> Option<(String, String)> {
        let place = Place::of(origin)?;
        let mut own = self.secrets.values().filter(|secret| secret.domains.names(&place));
        own.find_map(|secret| Some((secret.user.clone()?, secret.value.expose_secret().to_owned())))
    }

    /// Whether what an action may do depends on the page that it is done on.
    pub fn depend_on_page(&self) -> bool {
        !self.gate.is_empty() || !self.confirm.is_empty() || !self.pace.is_empty()
    }

    /// The address that `[network] hosts` gives a place.
    pub fn pinned(&self, place: &Place) -> Option<IpAddr> {
        let names_it = |name: &str| Place::new(name, place.port).as_ref() == Some(place);
        self.network.hosts.iter().find(|(name, _)| names_it(name)).map(|(_, address)| *address)
    }

    pub fn compile(settings: &Settings, names: &OpNames) -> anyhow::Result<Self> {
        let policy = &settings.policy;
        let mut callers = BTreeMap::new();
        for (id, own) in &settings.callers {
            callers.insert(id.clone(), caller(id, own, names)?);
        }
        let mut tokens = BTreeSet::new();
        for token in callers.values().map(|caller| &caller.token).chain(&settings.http.token) {
            let is_new = tokens.insert(token.expose_secret());
            ensure!(is_new, "[callers]: each caller needs a token of its own, and not the operator's");
        }
        let mut secrets = BTreeMap::new();
        for (name, own) in &settings.secrets {
            secrets.insert(name.clone(), secret(name, own)?);
        }
        let masks: Vec<_> =
            policy.mask.iter().map(|mask| Regex::new(mask)).collect::<Result<_, _>>().context("[policy] mask")?;
        ensure!(!masks.iter().any(|mask| mask.is_match("")), "[policy] mask: a pattern must not match empty text");
        ops(settings.limits.op_rates.keys(), &names.all, "[limits] op_rates")?;
        let pace = |(host, millis): (&String, &u64)| {
            Ok((hosts([host], "[network] pace_ms")?, Duration::from_millis(*millis.min(&3_600_000))))
        };
        Ok(Self {
            allow: hosts(&policy.allow_domains, "[policy] allow_domains")?,
            deny: hosts(&policy.deny_domains, "[policy] deny_domains")?,
            gate: hosts(&policy.gate_domains, "[policy] gate_domains")?,
            ops: &ops(&policy.allow_ops, &names.all, "[policy] allow_ops")?
                - &ops(&policy.deny_ops, &names.all, "[policy] deny_ops")?,
            allow_evaluate: policy.allow_evaluate,
            confirm: policy.confirm.iter().map(|rule| confirm(rule, names)).collect::<anyhow::Result<_>>()?,
            redactor: Redactor::new(secrets.values().map(|secret| secret.value.expose_secret()), masks)?,
            network: settings.network.clone(),
            no_proxy: hosts(&settings.network.no_proxy, "[network] no_proxy")?,
            pace: settings.network.pace_ms.iter().map(pace).collect::<anyhow::Result<_>>()?,
            limits: settings.limits.clone(),
            deliver: settings.deliver.iter().map(|(name, own)| (name.clone(), own.folder.clone())).collect(),
            callers,
            secrets,
        })
    }
}
