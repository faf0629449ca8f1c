/** A class name with one spelling of its accents and spaces, so that names that look alike are alike. */
export const toName = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();
