//! The number of rows that a caller expects.

use crate::ops::page::context::PageContext;
use agent_spi::driver::Scope;
use agent_spi::ops::{Budget, Total};
use agent_spi::{ErrorCode, Result};

/// The number that `total` gives, or that the element which it names states.
pub async fn given_total(page: &PageContext<'_>, total: Option<&Total>) -> Result<Option<u64>> {
    let target = match total {
        Some(Total::Target(target)) => target,
        Some(Total::Count(count)) => return Ok(Some(*count)),
        _ => return Ok(None),
    };
    let element = page.browser.resolve(target, page.progress()).await?;
    let text = page.browser.text(Scope::Element(&element), &Budget::default()).await?.text;
    let stated = match total_in(&text) {
        None => page.browser.stated_count(&element).await?,
        plain => plain,
    };
    let Some(total) = stated else {
        let message =
            format!("total: {text:.200?} states no one number of rows; name the element that holds only that");
        return Err(ErrorCode::InvalidParams.because(message));
    };
    Ok(Some(total))
}

/// The number of rows that a text states: its only number, or the one that its wording marks as the total.
fn total_in(text: &str) -> Option<u64> {
    const NUMBER: &str = "([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)";
    let ways = [
        r"^[^0-9]*#[^0-9]*$",
        r"[共总][^0-9]{0,4}#\s*[条项笔行张个]",
        r"[0-9]\s*(?:-|–|to)\s*[0-9,]+\s+of\s+#",
        r"#\s+(?:rows|records|results|items|entries)\s*(?:$|[^ /p])",
        r"total:?\s*#",
    ];
    let text = text.to_lowercase();
    ways.iter().find_map(|way| {
        let pattern = regex::Regex::new(&way.replace('#', NUMBER)).ok()?;
        let digits = pattern.captures(&text)?[1].replace(',', "");
        digits.parse().ok()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_total_is_read_only_where_it_is_plain() {
        let texts = [
            "137",
            "共 1,370 条",
            "第 1/7 页，共 137 条",
            "Showing 1 to 20 of 137 entries",
            "Page 2, 137 results",
            "2 / 7",
            "none",
        ];
        assert_eq!(texts.map(super::total_in), [Some(137), Some(1370), Some(137), Some(137), Some(137), None, None]);
    }
}
