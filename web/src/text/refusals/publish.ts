import type { publishRefusal } from "../../../../src/publish/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  zwoOnlyRides: {
    en: "Only a ride can be a Zwift file. Download it as FIT.",
    es: "Solo una sesión de bici puede ser un archivo de Zwift. Descárgala como FIT.",
  },
  zwoNeedsFtp: {
    en: "A Zwift file holds power as a share of FTP. Enter the athlete's FTP, or download it as FIT.",
    es: "Un archivo de Zwift expresa la potencia en proporción al FTP. Introduce el FTP del atleta o descárgalo como FIT.",
  },
} satisfies Sentences<keyof typeof publishRefusal.rules>;
