//! The actions that are one gesture each: find the element, get a permit, and hand it to the browser.

use super::context::{PageContext, PageOp};
use crate::ops::artifact::own_artifact;
use agent_spi::browser::gesture::{self, Purpose};
use agent_spi::driver::{Element, Scrolled};
use agent_spi::ops::{self, Choice, Direction};
use agent_spi::results::{Checked, Done, Evaluated, Filled, OneOrMany, Selected};
use agent_spi::{ErrorCode, Result, Target};
use secrecy::ExposeSecret;
use std::time::Duration;

/// For a script, and for its value.
const MAX_SCRIPT_BYTES: usize = 256 << 10;

impl PageOp for ops::Click {
    type Own = Done;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Done> {
        let element = page.aim(&self.target).await?;
        let click = gesture::Click::new(element, self.button, self.count.unwrap_or(1), Purpose::Act);
        page.browser.click(page.permit(click).await?).await?;
        Ok(Done::default())
    }
}

impl PageOp for ops::Hover {
    type Own = Done;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Done> {
        let hover = gesture::Hover::new(page.aim(&self.target).await?);
        page.browser.hover(page.permit(hover).await?).await?;
        Ok(Done::default())
    }
}

impl PageOp for ops::Fill {
    type Own = Filled;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Filled> {
        let field = page.aim(&self.target).await?;
        let text = text_for(page, &field, &self.value, &self.secret)?;
        let fill = gesture::Fill::new(field, text, self.secret.is_some(), self.commit != Some(false));
        let typed = page.browser.fill(page.permit(fill).await?).await;
        end_typing(page, typed, self.secret.is_some())
    }
}

impl PageOp for ops::Type {
    type Own = Filled;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Filled> {
        let field = target_or_focus(page, &self.target).await?;
        let text = text_for(page, &field, &self.value, &self.secret)?;
        let typing = gesture::Type::new(field, text, self.secret.is_some());
        let typed = page.browser.type_text(page.permit(typing).await?).await;
        end_typing(page, typed, self.secret.is_some())
    }
}

async fn target_or_focus(page: &mut PageContext<'_>, target: &Target) -> Result<Element> {
    match target.given() {
        Some(target) => page.aim(target).await,
        None => page.browser.focused().await,
    }
}

/// The caller's text, or the secret that it has named, if that may go into this field.
fn text_for(
    page: &PageContext<'_>,
    field: &Element,
    value: &Option<String>,
    secret: &Option<String>,
) -> Result<String> {
    match secret {
        Some(name) => Ok(page.session.egress().policy().secret_for(name, field)?.expose_secret().to_owned()),
        None => Ok(value.clone().unwrap_or_default()),
    }
}

/// `typed` has no value for a password field, and what went into one is not kept in the step.
fn end_typing(page: &mut PageContext<'_>, typed: Result<Option<String>>, is_named_secret: bool) -> Result<Filled> {
    page.session.egress().passwords().finish();
    let value = typed?;
    if value.is_none() && !is_named_secret {
        page.step.hide_value();
    }
    Ok(Filled::default().value(value))
}

impl PageOp for ops::Select {
    type Own = Selected;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Selected> {
        let choose = gesture::Choose::new(page.aim(&self.target).await?, self.value.as_slice().to_vec());
        let chosen = page.browser.select(page.permit(choose).await?).await?;
        let (values, texts) = chosen.into_iter().map(|option| (option.value, option.text)).unzip();
        let as_asked = |all: Vec<String>| match self.value {
            Choice::One(_) => all.into_iter().next().map(OneOrMany::One),
            _ => Some(OneOrMany::Many(all)),
        };
        Ok(Selected::default().value(as_asked(values)).text(as_asked(texts)))
    }
}

impl PageOp for ops::Check {
    type Own = Checked;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Checked> {
        let checked = self.checked.unwrap_or(true);
        let check = gesture::Check::new(page.aim(&self.target).await?, checked);
        page.browser.check(page.permit(check).await?).await?;
        Ok(Checked::default().checked(checked))
    }
}

impl PageOp for ops::Press {
    type Own = Done;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Done> {
        let element = target_or_focus(page, &self.target).await?;
        let press = gesture::Press::new(element, self.key.clone(), self.count.unwrap_or(1));
        page.browser.press(page.permit(press).await?).await?;
        Ok(Done::default())
    }
}

impl PageOp for ops::Scroll {
    type Own = Scrolled;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Scrolled> {
        // It is found, and not aimed at: scrolling is allowed where an agent may only look.
        let element = page.find(&self.target).await?;
        if let Some(element) = &element {
            page.step.make_lasting(page.browser, None, &self.target, element).await;
        }
        let only_reveals = element.is_some() && self.amount.is_none();
        let direction = if only_reveals { self.direction } else { self.direction.or(Some(Direction::Down)) };
        let scroll = gesture::Scroll::new(element, direction, self.amount);
        page.browser.scroll(page.permit(scroll).await?).await
    }
}

impl PageOp for ops::Drag {
    type Own = Done;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Done> {
        let from = page.aim_under("from", &self.from).await?;
        let to = page.aim_under("to", &self.to).await?;
        page.browser.drag(page.permit(gesture::Drag::new(from, to)).await?).await?;
        Ok(Done::default())
    }
}

impl PageOp for ops::Upload {
    type Own = Done;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Done> {
        let element = page.aim(&self.target).await?;
        let artifacts = &page.services.artifacts;
        let mut files = Vec::new();
        for id in &self.artifact_ids {
            files.push(artifacts.path(&own_artifact(artifacts, page.request.caller(), id)?));
        }
        page.browser.upload(page.permit(gesture::Upload::new(element, files)).await?).await?;
        Ok(Done::default())
    }
}

/// A question's numbers are others each time.
fn words_of(question: &str) -> String {
    question.chars().filter(|letter| letter.is_alphabetic()).collect()
}

impl PageOp for ops::Dialog {
    type Own = Done;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Done> {
        if self.value.is_some() && page.browser.dialog().is_some_and(|dialog| dialog.kind == "login") {
            page.step.hide_value();
        }
        if let (Some(expected), Some(open)) = (&self.asks, page.browser.dialog())
            && words_of(expected) != words_of(&open.message)
        {
            let message =
                format!("the dialog asks {:.300?}, and not {expected:.300?}, so it was not answered", open.message);
            return Err(ErrorCode::ExpectationFailed.because(message));
        }
        let answer = gesture::AnswerDialog::new(self.accept, self.value.clone());
        page.browser.answer_dialog(page.permit(answer).await?).await?;
        Ok(Done::default())
    }
}

impl PageOp for ops::Evaluate {
    type Own = Evaluated;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Evaluated> {
        let too_large = |what: &str| ErrorCode::TooLarge.because(format!("{what} has more than 256 KiB"));
        if self.script.len() > MAX_SCRIPT_BYTES {
            return Err(too_large("the script"));
        }
        let limit = Duration::from_millis(page.session.egress().rules().limits.evaluate_ms);
        let evaluate = gesture::Evaluate::new(self.script.clone(), limit);
        let value = page.browser.evaluate(page.permit(evaluate).await?).await?;
        if value.to_string().len() > MAX_SCRIPT_BYTES {
            return Err(too_large("the script has run, but its value"));
        }
        Ok(Evaluated::default().value(value))
    }
}
