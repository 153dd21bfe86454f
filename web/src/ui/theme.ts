import { type CSSVariablesResolver, createTheme, defaultVariantColorsResolver } from "@mantine/core";

const SANS =
  '-apple-system, BlinkMacSystemFont, "Segoe UI Variable Text", "Segoe UI", Inter, Roboto, system-ui, sans-serif';

/** Controls come in two colours: the accent, and `color="red"` for what cannot be undone. */
export const theme = createTheme({
  fontFamily: SANS,
  headings: { fontFamily: SANS, fontWeight: "650" },
  fontSizes: { xs: "0.8125rem", sm: "0.875rem", md: "0.9375rem" },
  defaultRadius: 9,
  cursorType: "pointer",
  respectReducedMotion: true,
  primaryColor: "teal",
  colors: {
    dark: [
      "#e7efea",
      "#c3d1cb",
      "#9aaea6",
      "#7c9188",
      "#34463f",
      "#24332e",
      "#1b2925",
      "#131e1b",
      "#0f1816",
      "#0b1311",
    ],
    gray: [
      "#f4f5f0",
      "#eef1ea",
      "#e0e5dc",
      "#d3dad1",
      "#b9c3ba",
      "#8b9a93",
      "#566660",
      "#44534d",
      "#2a3833",
      "#13221d",
    ],
  },
  variantColorResolver(input) {
    const colours = defaultVariantColorsResolver(input);
    return input.variant === "filled" ? { ...colours, color: "var(--on-accent)" } : colours;
  },
  components: {
    Button: { defaultProps: { fw: 570 } },
    Checkbox: { defaultProps: { iconColor: "var(--on-accent)" } },
    Radio: { defaultProps: { iconColor: "var(--on-accent)" } },
    InputWrapper: {
      defaultProps: { withAsterisk: false, inputWrapperOrder: ["label", "input", "description", "error"] },
    },
    SegmentedControl: { defaultProps: { withItemsBorders: false } },
    // Mantine's scroll lock adds a style element that the content security policy refuses; theme.css locks instead.
    Modal: { defaultProps: { lockScroll: false, centered: true, radius: 16, padding: "lg" } },
    Drawer: { defaultProps: { lockScroll: false } },
  },
});

function paletteAs(name: string, colour: string, wash: string): Record<string, string> {
  return Object.fromEntries(
    Object.entries({
      filled: colour,
      "filled-hover": `color-mix(in srgb, ${colour} 85%, var(--ink))`,
      light: wash,
      "light-hover": `color-mix(in srgb, ${wash} 92%, ${colour})`,
      "light-color": colour,
      outline: colour,
      "outline-hover": wash,
      text: colour,
    }).map(([use, value]) => [`--mantine-color-${name}-${use}`, value]),
  );
}

const tokens = {
  ...paletteAs("teal", "var(--accent)", "var(--good-wash)"),
  ...paletteAs("red", "var(--bad)", "var(--bad-wash)"),
  "--mantine-color-body": "var(--surface)",
  "--mantine-color-text": "var(--ink)",
  "--mantine-color-dimmed": "var(--muted)",
  "--mantine-color-placeholder": "var(--muted)",
  "--mantine-color-anchor": "var(--accent)",
  "--mantine-color-error": "var(--bad)",
  "--mantine-color-default-border": "var(--line-strong)",
};

/** Points Mantine's variables at those of theme.css, which change with the scheme. */
export const themeVariables: CSSVariablesResolver = () => ({ variables: {}, light: tokens, dark: tokens });
