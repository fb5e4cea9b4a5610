//! Posts one notice, and reads what its service makes of it.

use super::chat::judge;
use super::push::Push;
use super::sending::Refusal;
use crate::{outbound, settings::NotifyKind};
use reqwest::header::CONTENT_TYPE;

const MAX_ANSWER_BYTES: usize = 16 << 10;

pub async fn post(request: reqwest::RequestBuilder, kind: NotifyKind) -> Result<(), Refusal> {
    let mut response = request.send().await.map_err(|cause| Refusal::new(outbound::explain(cause), true))?;
    let wait = outbound::retry_after(&response);
    let mut answer = Vec::new();
    while answer.len() < MAX_ANSWER_BYTES
        && let Ok(Some(piece)) = response.chunk().await
    {
        answer.extend(piece);
    }
    judge(kind, response.status().as_u16(), &String::from_utf8_lossy(&answer))
        .map_err(|refusal| Refusal { wait, ..refusal })
}

pub async fn post_push(push: &Push) -> Result<(), Refusal> {
    let client = outbound::http_client(&push.url).redirect(reqwest::redirect::Policy::none()).build();
    let client = client.map_err(|cause| Refusal::new(cause, true))?;
    let mut request = client.post(push.url.clone()).header(CONTENT_TYPE, "application/json").body(push.body.clone());
    for (name, value) in &push.headers {
        request = request.header(name, value);
    }
    post(request, NotifyKind::Webhook).await
}
