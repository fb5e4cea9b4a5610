//! Follows the records of a TLS stream. Their types and lengths are not encrypted.

const HEADER_BYTES: usize = 5;
const ALERT: u8 = 21;
const HANDSHAKE: u8 = 22;
const DATA: u8 = 23;
/// TLS 1.3 sends an alert as data: its two bytes, its true type, and the tag.
const HIDDEN_ALERT_BYTES: usize = 19;

pub fn begins_handshake(first_bytes: &[u8]) -> bool {
    first_bytes.first() == Some(&HANDSHAKE)
}

/// What some bytes of the stream hold.
#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    /// What may be part of a request or an answer.
    pub data: bool,
    pub handshake: bool,
    /// The sender is closing the connection.
    pub alert: bool,
}

#[derive(Default)]
pub struct Records {
    header: Vec<u8>,
    /// The type and length of the record that is being read, and how much of it is to come.
    record: (u8, usize),
    left: usize,
}

impl Records {
    pub fn read(&mut self, mut bytes: &[u8]) -> Contents {
        let mut contents = Contents::default();
        while let [first, rest @ ..] = bytes {
            if self.left == 0 {
                self.read_header_byte(*first);
                bytes = rest;
                continue;
            }
            match self.record {
                (ALERT, _) | (DATA, HIDDEN_ALERT_BYTES) => contents.alert = true,
                (DATA, _) => contents.data = true,
                _ => contents.handshake = true,
            }
            let taken = self.left.min(bytes.len());
            self.left -= taken;
            bytes = &bytes[taken..];
        }
        contents
    }

    fn read_header_byte(&mut self, byte: u8) {
        self.header.push(byte);
        if let Ok([kind, _, _, high, low]) = <[u8; HEADER_BYTES]>::try_from(&self.header[..]) {
            self.left = u16::from_be_bytes([high, low]).into();
            self.record = (kind, self.left);
            self.header.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn record(kind: u8, length: u16) -> Vec<u8> {
        [&[kind, 3, 3][..], &length.to_be_bytes(), &vec![DATA; length.into()]].concat()
    }

    #[test]
    fn an_alert_is_no_answer() {
        for alert in [record(ALERT, 26), record(DATA, 19)] {
            assert_eq!(Records::default().read(&alert), Contents { alert: true, ..Contents::default() });
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn data_is_found_from_its_first_byte_however_the_stream_is_cut(handshake in 1u16..600, piece in 1usize..700) {
            let stream = [record(HANDSHAKE, handshake), record(DATA, 300)].concat();
            let mut records = Records::default();
            let first_with_data = stream.chunks(piece).position(|bytes| records.read(bytes).data);
            prop_assert_eq!(first_with_data, Some((usize::from(handshake) + 2 * HEADER_BYTES) / piece));
        }
    }
}
