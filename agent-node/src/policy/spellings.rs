//! The ways in which a server may read one URL. A rule on a URL is tried on each, so no spelling gets round it.

use percent_encoding::percent_decode_str;
use url::{Position, Url};

/// Proxies and frameworks each decode once, and no site is known to chain more than this.
const MAX_DECODINGS: usize = 4;

/// `text` with its percent escapes decoded for as long as that changes it.
fn decoded(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..MAX_DECODINGS {
        let once_more = percent_decode_str(&text).decode_utf8_lossy().into_owned();
        if once_more == text {
            break;
        }
        text = once_more;
    }
    text
}

/// A path as a lenient server resolves it: decoded, with no `;parameters` and no empty or dot segments.
fn plain_path(path: &str) -> String {
    let path = decoded(path);
    let mut segments = Vec::new();
    for segment in path.split(['/', '\\']) {
        let name = segment.split(';').next().unwrap_or_default();
        match name {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    format!("/{}", segments.join("/"))
}

/// The URL as it was written, as the browser sends it, and as servers read it.
pub fn spellings(written: &str) -> Vec<String> {
    let mut all = vec![written.to_owned()];
    let Some(url) = Url::parse(written).ok().filter(Url::has_host) else { return all };
    all.push(url.to_string());

    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let port = &url[Position::AfterHost..Position::BeforePath];
    let page = format!("{}://{host}{port}{}", url.scheme(), plain_path(url.path()));
    let slash = if url.path().ends_with('/') && !page.ends_with('/') { "/" } else { "" };
    let query = decoded(&url[Position::AfterPath..Position::AfterQuery].replace('+', " "));
    let fragment = decoded(&url[Position::AfterQuery..]);
    all.push(format!("{page}{slash}{query}{fragment}"));
    all.push(format!("{page}{query}"));
    all.push(page);
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn is_read_as(written: &str, plain: &str) -> bool {
        spellings(written).iter().any(|spelling| spelling == plain)
    }

    #[test]
    fn every_disguise_of_a_path_is_seen_through() {
        for path in [
            "/admin/./wipe",
            "/admin/%77ipe",
            "/admin/%2577ipe",
            "/admin//wipe",
            "/admin/x/../wipe",
            "/admin/x/%2e%2e/wipe",
            "/admin%2Fx%2F..%2Fwipe",
            r"/admin\wipe",
            "/admin;a=1/wipe;b=2",
            "/admin/wi\tpe",
            "/admin/wipe/",
            "/admin/wipe?x=1#y",
        ] {
            assert!(is_read_as(&format!("https://a.test{path}"), "https://a.test/admin/wipe"), "{path}");
        }
    }

    #[test]
    fn the_host_and_the_query_are_read_plainly_too() {
        assert!(is_read_as("HTTPS://me:pw@A.test.:443/do?op=%77ipe+all", "https://a.test/do?op=wipe all"));
        assert!(is_read_as("https://a.test/%E5%88%A0%E9%99%A4", "https://a.test/删除"));
    }

    #[test]
    fn another_path_stays_another() {
        assert!(!is_read_as("https://a.test/admin/wipe/../list", "https://a.test/admin/wipe"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn escaping_any_letters_changes_nothing(escapes in prop::collection::vec(0u8..3, 10)) {
            let escape = |(letter, how): (char, u8)| match how {
                0 => letter.to_string(),
                1 => format!("%{:02x}", letter as u8),
                _ => format!("%25{:02X}", letter as u8),
            };
            let path: String = "admin/wipe".chars().zip(escapes).map(escape).collect();
            let url = format!("https://a.test/{path}");
            prop_assert!(is_read_as(&url, "https://a.test/admin/wipe"), "{}", url);
        }
    }
}
