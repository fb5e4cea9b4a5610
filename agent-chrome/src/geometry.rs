//! Points and boxes, in CSS pixels.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    /// The point that lies `part` of the way to `end`.
    pub fn toward(self, end: Self, part: f64) -> Self {
        Self { x: self.x + (end.x - self.x) * part, y: self.y + (end.y - self.y) * part }
    }

    /// The distance across plus the distance down.
    pub fn distance_to(self, other: Self) -> f64 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn center(self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }
}

/// Where a frame's viewport lies in an outer one.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Place {
    x: f64,
    y: f64,
    scale: f64,
    pub shown: bool,
}

impl Place {
    /// The place of a viewport in itself.
    pub const WHOLE: Self = Self { x: 0.0, y: 0.0, scale: 1.0, shown: true };

    /// This place, as seen from one viewport further out.
    pub fn within(self, outer: Self) -> Self {
        Self {
            x: outer.x + self.x * outer.scale,
            y: outer.y + self.y * outer.scale,
            scale: self.scale * outer.scale,
            shown: self.shown && outer.shown,
        }
    }

    /// Carries a box of the frame into the outer viewport.
    pub fn outward(self, inner: Rect) -> Rect {
        Rect {
            x: self.x + inner.x * self.scale,
            y: self.y + inner.y * self.scale,
            width: inner.width * self.scale,
            height: inner.height * self.scale,
        }
    }

    /// Carries a point of the outer viewport into the frame.
    pub fn inward(self, outer: Point) -> Point {
        Point { x: (outer.x - self.x) / self.scale, y: (outer.y - self.y) / self.scale }
    }
}
