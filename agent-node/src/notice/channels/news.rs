//! What a notice tells, and its words.

use super::push::Push;
use crate::{clock, settings::NoticeEvent};
use agent_spi::results::{GateNotice, Run, RunState, SkippedTime};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    Gate(Box<GateNotice>),
    Run {
        run: Box<Run>,
        error: Option<String>,
        url: String,
    },
    Skipped(SkippedTime),
    Test,
    /// It brings its own address and body, and has no words.
    Push(Box<Push>),
}

pub struct Words {
    pub title: String,
    pub lines: Vec<String>,
    pub link: Option<String>,
}

/// A page's text cannot begin a line of its own, and so pass for the node's.
fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

impl News {
    /// A test is told as a gate is.
    pub fn event(&self) -> NoticeEvent {
        match self {
            Self::Gate(_) | Self::Test => NoticeEvent::Gate,
            Self::Run { run, .. } if run.status == RunState::Completed => NoticeEvent::RunCompleted,
            Self::Run { .. } => NoticeEvent::RunFailed,
            Self::Skipped(_) => NoticeEvent::ScheduleSkipped,
            Self::Push(_) => NoticeEvent::Task,
        }
    }

    /// A later notice of the same thing takes the place of one that has not left yet.
    pub fn subject(&self) -> String {
        match self {
            Self::Gate(notice) => notice.gate.confirm_id.clone(),
            Self::Run { run, .. } => run.run_id.clone(),
            Self::Skipped(skipped) => format!("{} {} {}", skipped.schedule, skipped.flow, skipped.due_at),
            Self::Test => String::new(),
            Self::Push(push) => push.subject.clone(),
        }
    }

    /// A mask for long numbers must not spoil a link's token.
    #[must_use]
    pub fn with_link_of(mut self, unredacted: &Self) -> Self {
        match (&mut self, unredacted) {
            (Self::Gate(own), Self::Gate(other)) => {
                (own.gate_url, own.token) = (other.gate_url.clone(), other.token.clone())
            }
            (Self::Run { url, .. }, Self::Run { url: other, .. }) => url.clone_from(other),
            // It is made of replies, which are redacted already.
            (Self::Push(own), Self::Push(other)) => own.clone_from(other),
            _ => {}
        }
        self
    }

    /// A webhook's `type` and `data`.
    pub fn for_webhook(&self) -> (String, Value) {
        let data = match self {
            Self::Gate(notice) => json!(notice),
            Self::Run { run, error, url } => {
                let mut data = json!(run);
                (data["errorMessage"], data["runUrl"]) = (json!(error), json!(url));
                data
            }
            Self::Skipped(skipped) => json!(skipped),
            Self::Test | Self::Push(_) => return ("test".into(), json!({})),
        };
        (self.event().to_string(), data)
    }

    pub fn words(&self, is_chinese: bool) -> Words {
        let t = |english: &'static str, chinese: &'static str| if is_chinese { chinese } else { english };
        let (title, lines, link) = match self {
            Self::Gate(notice) => {
                let gate = &notice.gate;
                let until = format!("{} {} ({})", t("Until", "截止"), clock::local(gate.expires_at), gate.requested_by);
                let page = format!("{}: {} {}", t("Page", "页面"), gate.title, gate.url);
                (
                    t("a person is needed", "需要人工处理").into(),
                    vec![gate.in_a_line(), until, page],
                    notice.gate_url.clone(),
                )
            }
            Self::Run { run, error, url } => {
                let outcome = if error.is_some() { t("has failed", "失败") } else { t("has completed", "已完成") };
                let mut lines = Vec::from_iter(error.clone());
                lines.extend(run.items.as_ref().map(|items| {
                    let (done, skipped, failed, unknown) =
                        (t("done", "完成"), t("skipped", "跳过"), t("failed", "失败"), t("unknown", "未知"));
                    format!(
                        "{} {done}, {} {skipped}, {} {failed}, {} {unknown}",
                        items.done, items.skipped, items.failed, items.unknown
                    )
                }));
                lines.extend(
                    run.delivered
                        .as_ref()
                        .map(|to| format!("{} {}: {}", t("Files delivered to", "文件已存入"), to.folder, to.files)),
                );
                lines.extend(run.warnings.iter().map(|warning| format!("{} {warning}", t("Warning:", "警告："))));
                lines.push(format!("{} {}", t("Run", "任务"), run.run_id));
                (format!("{} {outcome}", run.flow.as_deref().unwrap_or(t("a run", "任务"))), lines, Some(url.clone()))
            }
            Self::Skipped(skipped) => {
                let title =
                    format!("{} {} {}", skipped.schedule, t("has skipped", "已跳过"), clock::local(skipped.due_at));
                (title, vec![skipped.reason.clone()], None)
            }
            Self::Test | Self::Push(_) => (t("this is a test", "这是一条测试通知").into(), Vec::new(), None),
        };
        // A robot that is secured by a keyword can be given this one.
        Words {
            title: format!("agent-node: {}", one_line(&title)),
            lines: lines.iter().map(|line| one_line(line)).collect(),
            link,
        }
    }
}

impl Words {
    /// At most `most` bytes, of which the link is never cut. `escape` makes a text harmless, and is given single characters.
    pub fn text(&self, most: usize, escape: impl Fn(char) -> String) -> String {
        let link = self.link.as_ref().map(|link| format!("\n{link}")).unwrap_or_default();
        let room = most.saturating_sub(link.len() + '…'.len_utf8());
        let whole = [std::slice::from_ref(&self.title), &self.lines].concat().join("\n");
        let mut text = String::new();
        for escaped in whole.chars().map(escape) {
            if text.len() + escaped.len() > room {
                text.push('…');
                break;
            }
            text += &escaped;
        }
        text + &link
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notice_of_a_completed_run_has_its_warnings() {
        let run = Run::default().warnings(vec!["these may not be all the rows".to_owned()]);
        let words = News::Run { run: run.into(), error: None, url: String::new() }.words(false);
        assert_eq!(words.lines[0], "Warning: these may not be all the rows");
    }
}
