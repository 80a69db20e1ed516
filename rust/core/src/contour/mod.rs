//! Contour networks and the walks on them.
