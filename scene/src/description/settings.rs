//! The plain data of a world's rules.

/// The rules of the world, and the length of a run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub gravity: [f64; 3],
    pub hz: u32,
    pub substeps: u32,
    pub collision_passes: u32,
    pub sleep: bool,
    pub frames: u64,
    pub restitution_combine: Combine,
    pub max_speed: Option<f64>,
    pub max_angular_speed: Option<f64>,
    pub contact_hz: Option<f64>,
    pub contact_damping: Option<f64>,
    pub push_speed: Option<f64>,
    pub margin: Option<f64>,
    pub reuse_distance: Option<f64>,
    pub sleep_speed: Option<f64>,
    pub sleep_time: Option<f64>,
    pub exact_joints: Option<f64>,
    pub particle_steps: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: [0.0, -9.81, 0.0],
            hz: 60,
            substeps: 4,
            collision_passes: 1,
            sleep: true,
            frames: 600,
            restitution_combine: Combine::Max,
            max_speed: None,
            max_angular_speed: None,
            contact_hz: None,
            contact_damping: None,
            push_speed: None,
            margin: None,
            reuse_distance: None,
            sleep_speed: None,
            sleep_time: None,
            exact_joints: None,
            particle_steps: None,
        }
    }
}

/// Which of two restitutions a pair takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combine {
    Max,
    Min,
}
