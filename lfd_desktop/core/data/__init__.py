"""Points and where they come from: targets, features, samples, random streams and E_out."""
