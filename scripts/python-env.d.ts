export function venvPython(): string;
export const systemPython: string;
