//! One-time codes, as an authenticator app makes them (RFC 6238).

use totp_rs::{Builder, Secret, Totp};

#[derive(Clone)]
pub struct OneTimeCodes(Totp);

impl OneTimeCodes {
    /// `seed` is what a site shows when it is set up: an `otpauth://` URL, or a key in base 32, perhaps in groups.
    pub fn new(seed: &str) -> Option<Self> {
        // Many sites have keys that are shorter than the standard asks, so that is not checked.
        let totp = if seed.starts_with("otpauth://") {
            Totp::from_url_unchecked(seed.trim()).ok()?
        } else {
            let key = seed.replace([' ', '-', '='], "").to_uppercase();
            Builder::new().with_secret(Secret::try_from_base32(key).ok()?).build_noncompliant()
        };
        (totp.step() > 0 && (6..=8).contains(&totp.digits())).then_some(Self(totp))
    }

    pub fn at(&self, epoch_ms: u64) -> String {
        self.0.generate(epoch_ms / 1000).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The key of RFC 6238, appendix B.
    const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    #[test]
    fn the_codes_are_those_of_the_standard() {
        let in_groups = OneTimeCodes::new("gezd gnbv gy3t qojq gezd gnbv gy3t qojq").unwrap();
        assert_eq!([in_groups.at(59_000), in_groups.at(1_111_111_109_000)], ["287082", "081804"]);
        let from_url = OneTimeCodes::new(&format!("otpauth://totp/clerk?secret={KEY}&digits=8")).unwrap();
        assert_eq!(from_url.at(1_111_111_109_000), "07081804");
    }

    #[test]
    fn what_is_no_key_is_refused() {
        for seed in ["not base 32!", &format!("otpauth://totp/clerk?secret={KEY}&period=0")] {
            assert!(OneTimeCodes::new(seed).is_none(), "{seed}");
        }
    }
}
