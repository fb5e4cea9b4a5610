//! What a mouse can do, as plain data.

use crate::geometry::Point;
use agent_spi::ops::Button;

#[derive(Clone, Copy)]
pub enum MouseEvent {
    /// With `held`, the left button is down meanwhile.
    Move {
        at: Point,
        held: bool,
    },
    Press(ButtonUse),
    Release(ButtonUse),
    Wheel {
        at: Point,
        dx: f64,
        dy: f64,
    },
}

#[derive(Clone, Copy)]
pub struct ButtonUse {
    pub at: Point,
    pub button: Button,
    /// 2 for the second click of a double click.
    pub count: u8,
    pub modifiers: u8,
}

impl ButtonUse {
    pub fn left(at: Point) -> Self {
        Self { at, button: Button::Left, count: 1, modifiers: 0 }
    }
}

/// A move to `at`, and `count` clicks there.
pub fn clicks(at: Point, button: Button, count: u8) -> Vec<MouseEvent> {
    let mut events = vec![MouseEvent::Move { at, held: false }];
    for nth in 1..=count {
        let click = ButtonUse { at, button, count: nth, modifiers: 0 };
        events.push(MouseEvent::Press(click));
        events.push(MouseEvent::Release(click));
    }
    events
}
