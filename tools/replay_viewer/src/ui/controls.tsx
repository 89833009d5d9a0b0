import type { ComponentChildren } from "preact";

const PATHS = {
  logo: "M1 15v-4.5h4.5V6H10V1.5h5V15z",
  play: "M4 2l10 6-10 6z",
  pause: "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
  back: "M10.5 2.5L5 8l5.5 5.5 1.2-1.2L7.4 8l4.3-4.3z",
  forward: "M5.5 2.5L11 8l-5.5 5.5-1.2-1.2L8.6 8 4.3 3.7z",
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  close: "M4 3L3 4l4 4-4 4 1 1 4-4 4 4 1-1-4-4 4-4-1-1-4 4z",
};

export const Icon = ({ name }: { name: keyof typeof PATHS }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

export const IconButton = ({
  icon,
  label,
  onClick,
}: {
  icon: keyof typeof PATHS;
  label: string;
  onClick: () => void;
}) => (
  <button class={`square ${icon}`} aria-label={label} title={label} onClick={onClick}>
    <Icon name={icon} />
  </button>
);

export const Toggle = (props: { on: boolean; title?: string; onClick: () => void; children: ComponentChildren }) => (
  <button class="toggle" aria-pressed={props.on} title={props.title} onClick={props.onClick}>
    {props.children}
  </button>
);

export const Swatch = ({ colour }: { colour: string }) => <i class="swatch" style={{ background: colour }} />;
