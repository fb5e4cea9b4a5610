//! The commands that list: `roster`, `sessions`, `profiles` and `blocked`.

use super::flags::Common;
use super::{print, reach};
use crate::{client::show, clock, presence::Presence, settings::Settings, store::Folder};
use agent_roster::Directory;
use agent_spi::results::{BlockedList, NodeList, ProfileList, SessionList};
use agent_spi::{NodeRecord, Status};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::time::Duration;

/// A node that does not answer this soon is taken for stopped, and its stored roster is shown.
const ROSTER_LIMIT: Duration = Duration::from_secs(2);

/// Prints a list: with `--json` as a reply, and otherwise by `print_table`.
fn print_list<L: Serialize>(common: &Common, list: L, print_table: fn(L)) -> bool {
    if common.json {
        print::result_as_json(&list)
    } else {
        print_table(list)
    }
    true
}

async fn fetch<L: DeserializeOwned>(common: &Common, request: Value) -> anyhow::Result<L> {
    let (client, _) = reach::connect(common, &common.settings()?, "cli", false).await?;
    Ok(client.call(request).await?)
}

pub async fn sessions(common: &Common) -> anyhow::Result<bool> {
    let list = fetch(common, json!({"op": "sessions", "fleet": common.node.is_none()})).await?;
    Ok(print_list(common, list, |list: SessionList| {
        let rows =
            list.sessions.into_iter().map(|one| [one.session_id, one.state.to_string(), one.owner, one.title, one.url]);
        show::table(["sessionId", "state", "owner", "title", "url"], rows, "There are no sessions.");
        print::remarks(list.next, list.missing_nodes.as_ref());
    }))
}

pub async fn profiles(common: &Common) -> anyhow::Result<bool> {
    let list = fetch(common, json!({"op": "profiles"})).await?;
    Ok(print_list(common, list, |list: ProfileList| {
        let profiles = list.profiles.into_iter();
        let rows = profiles
            .map(|one| [one.profile, one.owner, clock::local(one.saved_at), one.session_id.unwrap_or_default()]);
        show::table(["profile", "owner", "savedAt", "sessionId"], rows, "There are no profiles.");
    }))
}

pub async fn blocked(common: &Common) -> anyhow::Result<bool> {
    let list = fetch(common, json!({"op": "blocked"})).await?;
    Ok(print_list(common, list, |list: BlockedList| {
        let rows = list
            .blocked
            .into_iter()
            .map(|one| [one.host, one.count.to_string(), one.caller, clock::local(one.last_at)]);
        show::table(["host", "count", "caller", "lastAt"], rows, "No host has been blocked.");
        print::remarks(list.next, None);
    }))
}

async fn live_roster(common: &Common, settings: &Settings) -> anyhow::Result<NodeList> {
    let (client, _) = reach::connect(common, settings, "cli", false).await?;
    Ok(client.request(json!({"op": "roster"}), ROSTER_LIMIT).await?.read()?)
}

fn stored_roster(settings: &Settings) -> anyhow::Result<NodeList> {
    let dir = &settings.node.data_dir;
    show::warn(format!("No node is running on {}; this is the roster as it was stored.", dir.display()));
    let remembered = Directory::<()>::refill(Folder::open(dir, None)?.roster()?);
    Ok(NodeList::default().nodes(remembered.nodes().cloned().collect::<Vec<_>>()))
}

fn node_row(node: NodeRecord) -> [String; 8] {
    let status = match node.store_fault {
        _ if node.status != Status::Online => "offline".into(),
        Some(why) => format!("online, but its store has failed: {why}"),
        None => "online".into(),
    };
    [
        node.node_id.to_string(),
        status,
        node.sessions.to_string(),
        node.max_sessions.to_string(),
        node.pending_gates.to_string(),
        node.driver_present.to_string(),
        node.version,
        clock::local(node.last_seen_at),
    ]
}

pub async fn roster(common: &Common) -> anyhow::Result<bool> {
    let settings = &common.settings()?;
    let dir = &settings.node.data_dir;
    let is_stopped = dir.join("store").exists() && Presence::find(dir).is_none();
    let names_only_the_folder = common.data_dir.is_some() && common.broker.is_none();
    let roster = if is_stopped && names_only_the_folder {
        stored_roster(settings)?
    } else {
        match live_roster(common, settings).await {
            Err(_) if is_stopped => stored_roster(settings)?,
            roster => roster?,
        }
    };
    Ok(print_list(common, roster, |roster| {
        let headings =
            ["nodeId", "status", "sessions", "maxSessions", "pendingGates", "driverPresent", "version", "lastSeenAt"];
        show::table(headings, roster.nodes.into_iter().map(node_row), "There are no nodes.");
    }))
}
