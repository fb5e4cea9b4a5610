//! Actions: finds their elements, checks the policy on what was found, and then acts or holds.

use super::op::Touch;
use super::{approval, files, job::Job, moves};
use crate::policy::hosts::Place;
use agent_spi::driver::{Element, Typing};
use agent_spi::ops::{Choice, Direction, Fill};
use agent_spi::{ErrorCode, Result, Target, did_you_mean};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::time::Duration;

impl Touch {
    pub fn targets(&self) -> Vec<&Target> {
        let target = match self {
            Self::Click(op) => &op.target,
            Self::Hover(op) => &op.target,
            Self::Fill(op) => &op.target,
            Self::Select(op) => &op.target,
            Self::Check(op) => &op.target,
            Self::Press(op) => &op.target,
            Self::Scroll(op) => &op.target,
            Self::Upload(op) => &op.target,
            Self::Download(op) => &op.target,
            Self::Drag(op) => return vec![&op.from, &op.to],
            Self::Navigate(_) | Self::Dialog(_) | Self::Evaluate(_) => return Vec::new(),
        };
        target.given().into_iter().collect()
    }
}

/// The elements that an action would be done to.
pub async fn aim(job: &Job<'_>, op: &Touch) -> Result<Vec<Element>> {
    let mut elements = Vec::new();
    for target in op.targets() {
        elements.push(job.browser.resolve(target, job.progress()).await?);
    }
    if elements.is_empty() && matches!(op, Touch::Press(_)) {
        elements.push(job.browser.focused().await?);
    }
    Ok(elements)
}

pub async fn touch(job: &mut Job<'_>, op: &Touch) -> Result<Value> {
    let only_looks = matches!(op, Touch::Navigate(_) | Touch::Scroll(_));
    if let Touch::Navigate(op) = op {
        op.url.iter().try_for_each(|url| job.session.egress().check_url(url))?;
    }
    if !only_looks {
        job.check_may_act(&job.url_for_rules().await)?;
    }
    let elements = aim(job, op).await?;
    // The page may have changed while the target was waited for.
    let url = job.url_for_rules().await;
    if !only_looks {
        elements.iter().map(|element| &element.origin).chain([&url]).try_for_each(|url| job.check_may_act(url))?;
    }
    approval::hold_if_ruled(job, op, &elements, &url).await?;
    if !only_looks {
        job.pace(&url).await;
    }
    perform(job, op, &elements).await
}

/// Does an action that needs no approval, or has it.
pub async fn perform(job: &mut Job<'_>, op: &Touch, elements: &[Element]) -> Result<Value> {
    let step = job.lasting_params(op, elements).await;
    let (browser, progress) = (job.browser.clone(), job.progress());
    let done = |()| json!({});
    let result = match (op, elements) {
        (Touch::Navigate(op), _) => moves::navigate(job, op).await?,
        (Touch::Click(op), [element]) => {
            browser.click(element, op.button, op.count.unwrap_or(1), progress).await.map(done)?
        }
        (Touch::Hover(_), [element]) => browser.hover(element, progress).await.map(done)?,
        (Touch::Fill(op), [element]) => fill(job, op, element).await?,
        (Touch::Select(op), [element]) => {
            let chosen = browser.select(element, op.value.as_slice(), progress).await?;
            let (values, texts): (Vec<_>, Vec<_>) =
                chosen.into_iter().map(|option| (option.value, option.text)).unzip();
            match op.value {
                Choice::One(_) => json!({"value": values.first(), "text": texts.first()}),
                _ => json!({"value": values, "text": texts}),
            }
        }
        (Touch::Check(op), [element]) => {
            let checked = op.checked.unwrap_or(true);
            browser.check(element, checked, progress).await.map(|()| json!({"checked": checked}))?
        }
        (Touch::Press(op), element) => browser.press(element.first(), &op.key, progress).await.map(done)?,
        (Touch::Scroll(op), element) => {
            let direction = op.direction.or((element.is_empty() || op.amount.is_some()).then_some(Direction::Down));
            json!(browser.scroll(element.first(), direction, op.amount, progress).await?)
        }
        (Touch::Drag(_), [from, to]) => browser.drag(from, to, progress).await.map(done)?,
        (Touch::Upload(op), [element]) => {
            browser.upload(element, &files::paths(job, &op.artifact_ids)?, progress).await.map(done)?
        }
        (Touch::Download(_), element) => files::download(job, element.first()).await?,
        (Touch::Dialog(op), _) => browser.answer_dialog(op.accept, op.value.as_deref(), progress).await.map(done)?,
        (Touch::Evaluate(op), _) => evaluate(job, &op.script).await?,
        _ => return Err(agent_spi::Error::internal("an action lost its target")),
    };
    job.note_action(step, op, &result);
    Ok(result)
}

async fn fill(job: &Job<'_>, op: &Fill, element: &Element) -> Result<Value> {
    let rules = job.node.policy.rules();
    let mut typing = Typing::default();
    (typing.text, typing.commit) = (op.value.as_deref().unwrap_or_default(), op.commit != Some(false));
    if let Some(name) = &op.secret {
        let unknown = || {
            ErrorCode::NotFound.because(format!(
                "there is no [secrets.{name:.80}]{}",
                did_you_mean(name, rules.secrets.keys().map(String::as_str))
            ))
        };
        let secret = rules.secrets.get(name).ok_or_else(unknown)?;
        if !Place::of(&element.origin).is_some_and(|place| secret.domains.covers(&place)) {
            let message = format!(
                "{element} is in a frame of {}, which is not among the domains of [secrets.{name}]; nothing was typed",
                element.origin
            );
            return Err(ErrorCode::PolicyDenied.because(message));
        }
        (typing.text, typing.secret) = (secret.value.expose_secret(), true);
    }
    let held = job.browser.fill(element, &typing, job.progress()).await;
    job.session.egress().typed.lock().fix();
    Ok(held?.map_or(json!({}), |value| json!({"value": value})))
}

async fn evaluate(job: &Job<'_>, script: &str) -> Result<Value> {
    const MAX_BYTES: usize = 256 << 10;
    let too_large = |what: &str| Err(ErrorCode::TooLarge.because(format!("{what} has more than 256 KiB")));
    if script.len() > MAX_BYTES {
        return too_large("the script");
    }
    let limit = Duration::from_millis(job.node.policy.rules().limits.evaluate_ms);
    let value = job.browser.evaluate(script, limit, job.progress()).await?;
    if value.to_string().len() > MAX_BYTES {
        too_large("the script has run, but its value")
    } else {
        Ok(json!({"value": value}))
    }
}
